.PHONY: lint format

CODE = $(sort $(shell find $(wildcard bench examples include procedures queue runtime schedulers scripts tests) \
                           -regextype egrep -regex '.*\.(c|h|cpp|cu|cuh)'))
TIDY = $(filter %.c %.cpp,$(if $(TOOLKIT),$(CODE),$(filter-out runtime/cuda/% bench/baselines/%,$(CODE))))
TIDY_EACH = xargs -r -P $$(nproc) -I {} clang-tidy --quiet {} -- \
            $(PREPROCESS) $(CUDA_FLAGS) -fno-caret-diagnostics

# clang-tidy sees the device code through the units in tests/lint.
lint: prepare
	@clang-format --dry-run -Werror $(CODE)
	@shellcheck scripts/*.sh tests/fuzz/*.sh .ci/run
	@printf '%s\n' $(filter %.c,$(TIDY)) | $(TIDY_EACH) -std=c17
	@printf '%s\n' $(filter %.cpp,$(TIDY)) | $(TIDY_EACH) -std=c++17

format:
	@clang-format -i $(CODE)
