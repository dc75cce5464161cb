.PHONY: install uninstall dist

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share

INSTALLER = DESTDIR='$(DESTDIR)' PREFIX='$(PREFIX)' BINDIR='$(BINDIR)' LIBDIR='$(LIBDIR)' INCLUDEDIR='$(INCLUDEDIR)' \
            DATADIR='$(DATADIR)' OUT='$(OUT)' VERSION=$(VERSION) SONAME=$(SONAME) \
            STATIC_LIBS='$(strip $(LIBRARY_LIBS) -lstdc++)' packaging/install.sh

install: all
	$(INSTALLER) install

uninstall:
	$(INSTALLER) uninstall

dist:
	packaging/archive.sh swingle-$(VERSION) '$(BUILD)'
