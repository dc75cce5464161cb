#include "common/os/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool swg_path_format(char path[PATH_MAX], const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(path, PATH_MAX, format, arguments);
    va_end(arguments);
    if (length >= PATH_MAX)
        errno = ENAMETOOLONG;
    return length >= 0 && length < PATH_MAX;
}

static bool read_all(int file, char *contents, size_t bytes) {
    for (size_t done = 0; done < bytes;) {
        const ssize_t got = read(file, contents + done, bytes - done);
        if (got == 0)
            errno = EIO; /* it has shrunk */
        if (got <= 0 && errno != EINTR)
            return false;
        done += got > 0 ? (size_t)got : 0;
    }
    return true;
}

bool swg_file_read(const char *path, void **contents, size_t *bytes) {
    const int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); /* or a pipe would wait for a writer */
    if (file < 0)
        return false;
    struct stat facts;
    char *buffer = fstat(file, &facts) == 0 ? calloc((size_t)facts.st_size + 1, 1) : NULL;
    const bool whole = buffer != NULL && read_all(file, buffer, (size_t)facts.st_size);
    const int cause = errno;
    (void)close(file);
    if (!whole) {
        free(buffer);
        errno = cause;
        return false;
    }
    *contents = buffer;
    *bytes = (size_t)facts.st_size;
    return true;
}
