# The shared and the static library. Each holds its own copy of the CUDA runtime and shows only the functions of the
# public headers, so neither clashes with the caller's names or with the caller's CUDA runtime.

VERSION := $(shell sed -n 's/^const char \*swg_version(void) { return "\(.*\)"; }$$/\1/p' runtime/backend/runtime.c)
SONAME := libswingle.so.$(firstword $(subst ., ,$(VERSION)))
OBJCOPY ?= objcopy

# Internal functions begin with swg_ too, so a pattern would not do.
$(OUT)/obj/public-symbols: $(wildcard include/swingle/*.h) | prepare
	$(CC) -E -P -Iinclude $^ | grep -o '\<swg_[a-z0-9_]*(' | tr -d '(' | sort -u > $@

$(OUT)/obj/symbols.map: $(OUT)/obj/public-symbols
	{ echo '{ global:'; sed 's/$$/;/' $<; echo 'local: *; };'; } > $@

# It is never unloaded, since a kernel or a thread that could not be stopped may still need it.
$(OUT)/libswingle.so.$(VERSION): $(LIBRARY_OBJECTS) $(OUT)/objects $(OUT)/obj/symbols.map
	$(CXX) -shared $(SANITIZER) $(LDFLAGS) -Wl,-soname,$(SONAME),--version-script,$(OUT)/obj/symbols.map,-z,nodelete \
	    $(if $(SANITIZE),,-z defs) $(LIBRARY_OBJECTS) $(CUDART) $(LIBRARY_LIBS) -o $@

$(OUT)/libswingle.so: $(OUT)/libswingle.so.$(VERSION)
	ln -sf $(<F) $(@D)/$(SONAME)
	ln -sf $(SONAME) $@

# Symbols can be made local only once all their users are in one object. Section groups are dissolved, or the final
# link might drop our copy of an inline function for the caller's, which a local symbol cannot reach.
$(OUT)/libswingle.a: $(LIBRARY_OBJECTS) $(OUT)/objects $(OUT)/obj/public-symbols
	$(LD) -r --force-group-allocation $(LIBRARY_OBJECTS) $(CUDART) -o $(OUT)/obj/swingle.o
	$(OBJCOPY) --keep-global-symbols=$(OUT)/obj/public-symbols $(OUT)/obj/swingle.o
	@rm -f $@
	$(AR) rcs $@ $(OUT)/obj/swingle.o
