.PHONY: test-released

test-released: all python $(PYTHON_TESTER)/pytest
	$(MAKE) install PREFIX='$(abspath $(OUT))/installed' DESTDIR= > /dev/null
	$(call step,TEST,released examples) $(TEST_ENVIRONMENT) PYTHONPATH='$(PYTHON_PATH)' \
	    tests/released/check-examples.sh $(OUT)/installed $(PYTHON_TESTER)/python
	SWINGLE_TEST_EXHAUSTIVE=1 $(MAKE) test TEST_FILTER='released/*'
