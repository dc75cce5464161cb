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

/* A failure shows when the file is created. */
static void make_folders(char *path) {
    for (char *slash = strchr(path + 1, '/'); slash != NULL; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        (void)mkdir(path, 0700);
        *slash = '/';
    }
}

static bool write_all(int file, const char *contents, size_t bytes) {
    while (bytes > 0) {
        const ssize_t written = write(file, contents, bytes);
        if (written < 0 && errno != EINTR)
            return false;
        if (written > 0) {
            contents += written;
            bytes -= (size_t)written;
        }
    }
    return true;
}

bool swg_file_write(const char *path, const void *contents, size_t bytes) {
    char draft[PATH_MAX];
    if (!swg_path_format(draft, "%s.XXXXXX", path))
        return false;
    make_folders(draft);
    const int file = mkostemp(draft, O_CLOEXEC);
    if (file < 0)
        return false;
    const bool written = write_all(file, contents, bytes);
    if (close(file) == 0 && written && rename(draft, path) == 0)
        return true;
    const int cause = errno;
    (void)unlink(draft);
    errno = cause;
    return false;
}
