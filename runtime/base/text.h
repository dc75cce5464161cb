/* A stream that builds a text in memory. Unlike glibc's open_memstream, it tells when memory has run out. */
#ifndef SWINGLE_RUNTIME_BASE_TEXT_H
#define SWINGLE_RUNTIME_BASE_TEXT_H

#include <stdio.h>

#include <swingle/swingle.h>

struct swg_text {
    FILE *out;
    char *characters;
    size_t length;
    size_t room;
};

/* The struct must stay where it is until it is closed. */
swg_status swg_text_open(struct swg_text *text);
/* Yields the text, which the caller frees even after an error. Returns `written` unless memory ran out. */
swg_status swg_text_close(struct swg_text *text, swg_status written, char **characters);

#endif
