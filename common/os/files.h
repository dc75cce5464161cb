/* Reading a whole file, and making a path. Each function returns false and leaves errno set when it fails. */
#ifndef COMMON_OS_FILES_H
#define COMMON_OS_FILES_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

/* *contents comes from malloc, and has a NUL after its end. */
bool swg_file_read(const char *path, void **contents, size_t *bytes);

__attribute__((format(printf, 2, 3))) bool swg_path_format(char path[PATH_MAX], const char *format, ...);

#endif
