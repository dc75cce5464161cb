.PHONY: performance

# On a GPU host that cannot build, name the bundle's command: make performance SWINGLE=bundle/swingle
SWINGLE = $(OUT)/swingle

performance: $(SWINGLE)
	$(call step,MEASURE,docs/performance.md)
	scripts/performance.py $< docs/performance.md $(OUT)/performance --cases '$(CASES)' $(if $(RESUME),--resume)
