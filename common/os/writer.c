#include "common/os/writer.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/os/files.h"

static bool fail_with(int error) {
    errno = error;
    return false;
}

/* Takes over the descriptor, which is -1 if opening it has failed. */
static bool open_stream(struct output_file *file, int descriptor) {
    file->stream = descriptor >= 0 ? fdopen(descriptor, "wb") : NULL;
    if (file->stream == NULL && descriptor >= 0) {
        const int error = errno;
        (void)close(descriptor);
        (void)unlink(file->draft);
        return fail_with(error);
    }
    return file->stream != NULL;
}

/* With its last slash. */
static int folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash - path) + 1 : 0;
}

/* Beside the target, so that a rename can replace it. Not named after it, since that name may be the longest. */
static bool open_draft(struct output_file *file, mode_t permissions) {
    for (unsigned attempt = 0;; attempt++) {
        if (!swg_path_format(file->draft, "%.*sswingle.%ld.%u.part", folder_length(file->target), file->target,
                             (long)getpid(), attempt))
            return false;
        const int descriptor = open(file->draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, permissions);
        if (descriptor >= 0 || errno != EEXIST)
            return open_stream(file, descriptor);
    }
}

static bool finish(struct output_file *file, bool syncs) {
    const bool in_place = file->draft[0] == '\0';
    const bool written =
        fflush(file->stream) == 0 && !ferror(file->stream) && (in_place || !syncs || fsync(fileno(file->stream)) == 0);
    const int write_error = errno ? errno : EIO;
    if (fclose(file->stream) == 0 && written && (in_place || rename(file->draft, file->target) == 0))
        return true;
    const int error = written ? errno : write_error;
    (void)unlink(file->draft);
    return fail_with(error);
}

/* Unlike realpath, also follows a link to a file that does not exist yet. */
static bool find_target(struct output_file *file) {
    if (file->path[0] == '\0')
        return fail_with(ENOENT);
    if (!swg_path_format(file->target, "%s", file->path))
        return false;
    for (int links = 0; links < MAXSYMLINKS; links++) {
        char link[PATH_MAX];
        const ssize_t length = readlink(file->target, link, sizeof link);
        if (length < 0)
            return errno == EINVAL || errno == ENOENT;
        const int kept = link[0] == '/' ? 0 : folder_length(file->target);
        if (kept + length >= PATH_MAX)
            return fail_with(ENAMETOOLONG);
        memcpy(file->target + kept, link, (size_t)length);
        file->target[kept + length] = '\0';
    }
    return fail_with(ELOOP);
}

/* stdout or stderr if this is its file, as with /dev/stdout. Else NULL. */
static FILE *standard_stream_of(const struct stat *named) {
    FILE *const streams[] = {stdout, stderr};
    struct stat held;
    for (size_t i = 0; i < 2; i++)
        if (fstat(fileno(streams[i]), &held) == 0 && named->st_dev == held.st_dev && named->st_ino == held.st_ino)
            return streams[i];
    return NULL;
}

bool swg_output_open(struct output_file *file, const char *path) {
    *file = (struct output_file){.path = path};
    struct stat old;
    if (stat(path, &old) != 0)
        return errno == ENOENT && find_target(file) && open_draft(file, 0666);
    FILE *standard = standard_stream_of(&old);
    if (standard != NULL) { /* shares its position; replacing its file would lose all else that is printed there */
        (void)fflush(standard);
        return open_stream(file, fcntl(fileno(standard), F_DUPFD_CLOEXEC, 0));
    }
    if (!S_ISREG(old.st_mode))
        return open_stream(file, open(path, O_WRONLY | O_CLOEXEC));
    if (access(path, W_OK) != 0 || !find_target(file) || !open_draft(file, 0666))
        return false;
    (void)fchmod(fileno(file->stream), old.st_mode & 0777);
    return true;
}

bool swg_output_commit(struct output_file *file) { return finish(file, true); }

void swg_output_discard(struct output_file *file) {
    (void)fclose(file->stream);
    (void)unlink(file->draft);
}

bool swg_output_check(const char *path) {
    /* Opening a pipe would wait for its reader, and closing it would end the reader's input. */
    struct stat old;
    if (stat(path, &old) == 0 && !S_ISREG(old.st_mode) && !S_ISDIR(old.st_mode))
        return standard_stream_of(&old) != NULL || access(path, W_OK) == 0;
    struct output_file file;
    if (!swg_output_open(&file, path))
        return false;
    swg_output_discard(&file);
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

bool swg_file_write(const char *path, const void *contents, size_t bytes) {
    struct output_file file = {.path = path};
    if (!swg_path_format(file.target, "%s", path))
        return false;
    make_folders(file.target);
    if (!open_draft(&file, 0600))
        return false;
    (void)fwrite(contents, 1, bytes, file.stream);
    return finish(&file, false);
}
