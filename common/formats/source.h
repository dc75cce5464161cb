/* Where a reader's bytes come from. Each stream is closed with fclose; NULL is a failure. */
#ifndef COMMON_FORMATS_SOURCE_H
#define COMMON_FORMATS_SOURCE_H

#include <stdio.h>

#include "common/problem.h"

FILE *source_open(const char *path, struct problem *problem);
FILE *source_open_bytes(const void *bytes, size_t size, struct problem *problem);

/* Reads fewer bytes than asked only at the end of the stream. */
bool source_read(FILE *source, const char *path, void *bytes, size_t size, size_t *got, struct problem *problem);

/* What a file that starts with these bytes is, and what to do about it, if it is a common wrong kind. Else NULL. */
const char *source_wrong_kind(const void *start, size_t size);

/* With no byte order mark, it shows by a zero in every other byte. */
bool source_looks_like_utf16(const char *start, size_t size);

#endif
