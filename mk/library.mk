# The shared and the static library. Each holds its own copy of the CUDA runtime and shows only the functions of the
# public headers, so neither clashes with the caller's names or with the caller's CUDA runtime.

VERSION_SOURCE := $(shell grep -l '^const char \*swg_version' $(LIBRARY_SOURCES))
VERSION := $(shell sed -n 's/.*swg_version(void).*"\(.*\)".*/\1/p' $(or $(VERSION_SOURCE),$(error swg_version was not found)))
SONAME := libswingle.so.$(firstword $(subst ., ,$(VERSION)))
OBJCOPY ?= objcopy

$(OUT)/obj/symbols.map: scripts/symbol-versions.sh $(wildcard include/swingle/*.h tests/released/*/include/swingle/*.h) \
                        $(VERSION_SOURCE) | prepare
	$(call step,GEN,$@) CC='$(CC)' $< $(VERSION) > $@

# It is never unloaded, since a kernel or a thread that could not be stopped may still need it.
$(OUT)/libswingle.so.$(VERSION): $(LIBRARY_OBJECTS) $(OUT)/objects $(OUT)/obj/symbols.map
	$(call step,LINK,$@) $(CXX) -shared $(SANITIZER) $(LDFLAGS) -Wl,-soname,$(SONAME),-z,nodelete $(if $(SANITIZE),,-z defs) \
	    -Wl,--version-script,$(OUT)/obj/symbols.map,--no-undefined-version $(LIBRARY_OBJECTS) $(CUDART) $(LIBRARY_LIBS) -o $@

$(OUT)/libswingle.so: $(OUT)/libswingle.so.$(VERSION)
	ln -sf $(<F) $(@D)/$(SONAME)
	ln -sf $(SONAME) $@

# Symbols can be made local only once all their users are in one object. Section groups are dissolved, or the final
# link might drop our copy of an inline function for the caller's, which a local symbol cannot reach.
$(OUT)/libswingle.a: $(LIBRARY_OBJECTS) $(OUT)/objects $(OUT)/obj/symbols.map
	$(call step,AR,$@) $(LD) -r --force-group-allocation $(LIBRARY_OBJECTS) $(CUDART) -o $(OUT)/obj/swingle.o
	$(OBJCOPY) $$(grep -o 'swg_\w*' $(OUT)/obj/symbols.map | sed 's/^/--keep-global-symbol=/') $(OUT)/obj/swingle.o
	rm -f $@
	$(AR) rcs $@ $(OUT)/obj/swingle.o
