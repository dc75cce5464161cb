/* The one way to write a file: it appears whole or not at all. Each function returns false and leaves errno set when it
 * fails. */
#ifndef COMMON_OS_WRITER_H
#define COMMON_OS_WRITER_H

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>

struct output_file {
    FILE *stream;
    const char *path;
    char target[PATH_MAX]; /* the path, with links followed */
    char draft[PATH_MAX];  /* empty for a pipe, a device or a standard stream, which are written in place */
};

/* For a path that the user gave. It follows links, and keeps an old file's permissions. */
bool swg_output_open(struct output_file *file, const char *path);
/* Puts the file in place and on the disk, unless a write to it failed. Either way it is closed. */
bool swg_output_commit(struct output_file *file);
void swg_output_discard(struct output_file *file);
/* Whether the path could be opened. It leaves nothing behind. */
bool swg_output_check(const char *path);

/* For a private file that can be made again, as in the cache. It makes the folders on the way, replaces whatever has
 * that name, and does not wait for the disk. */
bool swg_file_write(const char *path, const void *contents, size_t bytes);

#endif
