# make && ./integrate
# For an installation outside the system's folders, first: export PKG_CONFIG_PATH=PREFIX/lib/pkgconfig

CFLAGS ?= -O2 -Wall -Wextra

integrate: integrate.c
	$(CC) $(CFLAGS) $< $(shell pkg-config --cflags --libs swingle) -lm \
	    -Wl,-rpath,$(shell pkg-config --variable=libdir swingle) -o $@
