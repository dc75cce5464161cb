.PHONY: bundle

# An RPATH, unlike the newer RUNPATH, also serves the libraries' own dependencies.
$(BUNDLE)/%: private MOVABLE := -Wl,--strip-debug,--disable-new-dtags,-rpath,'$$ORIGIN/lib'

bundle: $(BUNDLE)/swingle $(BUNDLE)/swingle-tests
	$(call step,BUNDLE,$(BUNDLE)) scripts/bundle-libraries.sh $(BUNDLE) $^
