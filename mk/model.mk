.PHONY: model

model:
	command -v spin >/dev/null || { echo 'Missing package: spin' >&2; exit 1; }
	$(call step,SPIN,tests/model) CC='$(CC)' tests/model/check.sh $(BUILD)/model
