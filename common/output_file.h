/* The writer of os/writer.h, with its errors in words for the user. */
#ifndef COMMON_OUTPUT_FILE_H
#define COMMON_OUTPUT_FILE_H

#include <errno.h>
#include <string.h>

#include "common/os/writer.h"
#include "common/problem.h"

static inline bool cannot_write(const char *path, struct problem *problem) {
    return refuse(problem, "cannot write %s: %s", path, strerror(errno));
}

/* Refuses, before any work is done, a path that could not be written. NULL passes. */
static inline bool output_file_check(const char *path, struct problem *problem) {
    return path == NULL || swg_output_check(path) || cannot_write(path, problem);
}

static inline bool output_file_open(struct output_file *file, const char *path, struct problem *problem) {
    return swg_output_open(file, path) || cannot_write(path, problem);
}

static inline bool output_file_commit(struct output_file *file, struct problem *problem) {
    return swg_output_commit(file) || cannot_write(file->path, problem);
}

#endif
