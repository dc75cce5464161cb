#include "common/os/output_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

static bool cannot_write(const char *path, int error, struct problem *problem) {
    return refuse(problem, "cannot write %s: %s", path, strerror(error));
}

static bool is_special(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode);
}

/* stdout or stderr if that is where the path leads, as /dev/stdout does. Else NULL. */
static FILE *standard_stream_at(const char *path) {
    FILE *const streams[] = {stdout, stderr};
    struct stat named, held;
    for (size_t i = 0; i < 2; i++)
        if (stat(path, &named) == 0 && fstat(fileno(streams[i]), &held) == 0 && named.st_dev == held.st_dev &&
            named.st_ino == held.st_ino)
            return streams[i];
    return NULL;
}

/* Shares the stream's position. Replacing its file would lose all else that is printed there. Returns an errno. */
static int join_stream(struct output_file *file, FILE *standard) {
    (void)fflush(standard);
    const int descriptor = fcntl(fileno(standard), F_DUPFD_CLOEXEC, 0);
    if (descriptor < 0)
        return errno;
    file->stream = fdopen(descriptor, "wb");
    if (file->stream)
        return 0;
    const int error = errno;
    (void)close(descriptor);
    return error;
}

/* With its last slash. */
static int folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash - path) + 1 : 0;
}

/* Unlike realpath, also follows a link to a file that does not exist yet. Returns an errno. */
static int find_target(struct output_file *file) {
    if (file->path[0] == '\0')
        return ENOENT;
    if (snprintf(file->target, PATH_MAX, "%s", file->path) >= PATH_MAX)
        return ENAMETOOLONG;
    for (int links = 0; links < MAXSYMLINKS; links++) {
        char link[PATH_MAX];
        const ssize_t length = readlink(file->target, link, sizeof link);
        if (length < 0)
            return errno == EINVAL || errno == ENOENT ? 0 : errno;
        const int kept = link[0] == '/' ? 0 : folder_length(file->target);
        if (kept + length >= PATH_MAX)
            return ENAMETOOLONG;
        memcpy(file->target + kept, link, (size_t)length);
        file->target[kept + length] = '\0';
    }
    return ELOOP;
}

/* Beside the target, so that a rename can replace it. Returns an errno. */
static int open_temporary(struct output_file *file) {
    const int error = find_target(file);
    if (error)
        return error;
    struct stat old;
    const bool exists = stat(file->target, &old) == 0;
    if (exists && S_ISDIR(old.st_mode))
        return EISDIR;
    if (exists && access(file->target, W_OK) != 0)
        return errno;
    /* Not named after the target, whose name may be as long as a name can be. */
    for (unsigned attempt = 0; !file->stream; attempt++) {
        if (snprintf(file->temporary, PATH_MAX, "%.*sswingle.%ld.%u.part", folder_length(file->target), file->target,
                     (long)getpid(), attempt) >= PATH_MAX)
            return ENAMETOOLONG;
        file->stream = fopen(file->temporary, "wbxe");
        if (!file->stream && errno != EEXIST)
            return errno;
    }
    if (exists)
        (void)fchmod(fileno(file->stream), old.st_mode & 0777);
    return 0;
}

bool output_file_open(struct output_file *file, const char *path, struct problem *problem) {
    *file = (struct output_file){.path = path};
    FILE *standard = standard_stream_at(path);
    if (!standard && is_special(path)) {
        file->stream = fopen(path, "wbe");
        return file->stream || cannot_write(path, errno, problem);
    }
    const int error = standard ? join_stream(file, standard) : open_temporary(file);
    return error == 0 || cannot_write(path, error, problem);
}

bool output_file_check(const char *path, struct problem *problem) {
    if (!path || standard_stream_at(path))
        return true;
    /* Opening a pipe would wait for its reader, and closing it would end the reader's input. */
    if (is_special(path))
        return access(path, W_OK) == 0 || cannot_write(path, errno, problem);
    struct output_file file;
    if (!output_file_open(&file, path, problem))
        return false;
    output_file_discard(&file);
    return true;
}

void output_file_discard(struct output_file *file) {
    (void)fclose(file->stream);
    if (file->temporary[0])
        (void)unlink(file->temporary);
}

bool output_file_commit(struct output_file *file, struct problem *problem) {
    const bool in_place = file->temporary[0] == '\0';
    bool whole = fflush(file->stream) == 0 && !ferror(file->stream) && (in_place || fsync(fileno(file->stream)) == 0);
    int error = errno ? errno : EIO;
    if (fclose(file->stream) != 0 || (whole && !in_place && rename(file->temporary, file->target) != 0)) {
        error = whole ? errno : error;
        whole = false;
    }
    if (whole)
        return true;
    if (!in_place)
        (void)unlink(file->temporary);
    return cannot_write(file->path, error, problem);
}
