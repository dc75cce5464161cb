/* A file that appears whole or not at all. */
#ifndef COMMON_OS_OUTPUT_FILE_H
#define COMMON_OS_OUTPUT_FILE_H

#include <limits.h>
#include <stdio.h>

#include "common/problem.h"

struct output_file {
    FILE *stream;
    const char *path;
    char target[PATH_MAX];    /* the path, with links followed */
    char temporary[PATH_MAX]; /* empty for a pipe, a device or a standard stream, which are written in place */
};

/* For validate: refuses, before any work is done, a path that could not be written. NULL passes. */
bool output_file_check(const char *path, struct problem *problem);

bool output_file_open(struct output_file *file, const char *path, struct problem *problem);
/* Puts the file in place, unless a write to it failed. Either way it is closed. */
bool output_file_commit(struct output_file *file, struct problem *problem);
void output_file_discard(struct output_file *file);

#endif
