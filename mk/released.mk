.PHONY: test-released

test-released: all
	$(MAKE) install PREFIX='$(abspath $(OUT))/installed' DESTDIR= > /dev/null
	$(call step,TEST,released examples) $(TEST_ENVIRONMENT) tests/released/check-examples.sh $(OUT)/installed
	SWINGLE_TEST_EXHAUSTIVE=1 $(MAKE) test TEST_FILTER='released/*'
