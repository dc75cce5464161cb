.PHONY: test-asan

# The tests link a copy of the library in which a call of NAME goes to fallible_NAME: see tests/support/fallible.h.
# That is so for each stand-in that there is, and for every call of the CUDA runtime, so that none is forgotten.
STAND_INS := $(OUT)/obj/tests/support/fallible_host.c.o

$(OUT)/obj/tests/support/fallible_cuda.c.o: private PREPROCESS += $(CUDA_FLAGS)

$(OUT)/obj/fallible-runtime.a: $(OUT)/obj/runtime.a $(STAND_INS)
	{ nm -j --defined-only --extern-only $(STAND_INS) | sed -n 's/^fallible_//p'; nm -j -u $< | grep '^cuda[A-Z]'; } | \
	    sort -u | sed 's/.*/& fallible_&/' > $@.names
	objcopy --redefine-syms=$@.names $< $@

# Every test but those that spend their time in device code, and so add little host code to the rest.
ASAN_LEAVES_OUT := @(answers|architectures|conformance|examples|failures|joins|matmul|mutation|nw|order|patterns)/* \
    @(poisson|soak|team)/* api/a_range_needs_no_room* pauses/keep_the_dependencies* policy_plugins/check_names_a_lost*

# UBSan's checks make GCC warn of paths that cannot be taken.
test-asan: prepare
	SWINGLE_TEST_BACKEND=cpu SWINGLE_TEST_EXHAUSTIVE=0 $(MAKE) test SANITIZE=address,undefined WERROR=0 \
	    TEST_FILTER='!($(subst $() ,|,$(strip $(ASAN_LEAVES_OUT))))'
