.PHONY: test-asan

# The tests link a copy of the library in which a call of NAME goes to fallible_NAME: see tests/support/fallible.h.
# That is so for each stand-in that there is, and for every call of the CUDA runtime, so that none is forgotten.
STAND_INS := $(OUT)/obj/tests/support/fallible_host.c.o

$(OUT)/obj/tests/support/fallible_cuda.c.o: private PREPROCESS += $(CUDA_FLAGS)

$(OUT)/obj/fallible-runtime.a: $(OUT)/obj/runtime.a $(STAND_INS)
	{ nm -j --defined-only --extern-only $(STAND_INS) | sed -n 's/^fallible_//p'; nm -j -u $< | grep '^cuda[A-Z]'; } | \
	    sort -u | sed 's/.*/& fallible_&/' > $@.names
	objcopy --redefine-syms=$@.names $< $@

# Every suite but those that compile many programs to try the device code, and so add little host code to the rest.
ASAN_LEAVES_OUT := architectures|conformance|examples|failures|joins|matmul|mutation|nw|order|patterns|poisson|team

# UBSan's checks make GCC warn of paths that cannot be taken.
test-asan: prepare
	SWINGLE_TEST_BACKEND=cpu SWINGLE_TEST_EXHAUSTIVE=0 $(MAKE) test SANITIZE=address,undefined WERROR=0 \
	    TEST_FILTER='!($(ASAN_LEAVES_OUT))/*'
