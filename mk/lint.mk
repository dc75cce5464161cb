.PHONY: lint format

CODE = $(sort $(shell find $(wildcard bench common examples include procedures queue runtime schedulers scripts tests) \
                           -path 'tests/released/0*' -prune -o -regextype egrep -regex '.*\.(c|h|cpp|cu|cuh)' -print))
TIDY = $(filter %.c %.cpp,$(if $(TOOLKIT),$(CODE),$(filter-out runtime/backend/cuda/% bench/baselines/% examples/cpp-cmake/%,$(CODE))))
TIDY_EACH = xargs -r -P $$(nproc) -I {} clang-tidy --quiet {} -- \
            $(PREPROCESS) $(CUDA_FLAGS) -fno-caret-diagnostics

PYTHON_CODE = $(shell find examples scripts tests/scripts -name '*.py')
# Debian has no ruff, so Python's checkers get an environment of their own.
PYTHON_TOOLS := $(BUILD)/python/bin

$(PYTHON_TOOLS)/ruff: | prepare
	python3 -m venv $(BUILD)/python
	$(PYTHON_TOOLS)/pip install --quiet mypy numpy ruff

# clang-tidy sees the device code through the units in tests/lint.
lint: prepare $(PYTHON_TOOLS)/ruff
	@scripts/layers.py $(BUILD)
	@python3 tests/scripts/test_layers.py -q
	@clang-format --dry-run -Werror $(CODE)
	@shellcheck $$(find packaging scripts tests -name '*.sh') .ci/run
	@$(PYTHON_TOOLS)/ruff check --quiet --no-cache $(PYTHON_CODE)
	@$(PYTHON_TOOLS)/ruff format --quiet --no-cache --diff $(PYTHON_CODE)
	@$(PYTHON_TOOLS)/mypy --strict --cache-dir $(BUILD)/python/cache $(PYTHON_CODE)
	@printf '%s\n' $(filter %.c,$(TIDY)) | $(TIDY_EACH) -std=c17
	@printf '%s\n' $(filter %.cpp,$(TIDY)) | $(TIDY_EACH) -std=c++17

format: $(PYTHON_TOOLS)/ruff
	@clang-format -i $(CODE)
	@$(PYTHON_TOOLS)/ruff format --quiet --no-cache $(PYTHON_CODE)
