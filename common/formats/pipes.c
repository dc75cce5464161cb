#include "common/formats/pipes.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "common/formats/buffer.h"

struct kept_pipe {
    struct kept_pipe *next;
    dev_t device;
    ino_t inode;
    int descriptor; /* stays open, so that no other pipe gets the inode */
    bool ended;
    struct buffer given;
};

struct cursor {
    struct kept_pipe *pipe;
    size_t position;
};

static struct kept_pipe *kept_pipes;

static struct kept_pipe *find_or_open(const char *path, const struct stat *status) {
    for (struct kept_pipe *pipe = kept_pipes; pipe; pipe = pipe->next)
        if (pipe->device == status->st_dev && pipe->inode == status->st_ino)
            return pipe;
    struct kept_pipe *pipe = malloc(sizeof *pipe);
    const int descriptor = pipe ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (descriptor < 0) {
        free(pipe);
        return NULL;
    }
    *pipe = (struct kept_pipe){
        .next = kept_pipes, .device = status->st_dev, .inode = status->st_ino, .descriptor = descriptor};
    kept_pipes = pipe;
    return pipe;
}

/* Only as a reader asks, so that a wrong or endless stream is still refused at its start. */
static bool take_more(struct kept_pipe *pipe, size_t size) {
    struct problem in_errno_too;
    if (!buffer_reserve(&pipe->given, size, &in_errno_too))
        return false;
    const ssize_t got = read(pipe->descriptor, pipe->given.bytes + pipe->given.size, size);
    if (got < 0)
        return false;
    pipe->given.size += (size_t)got;
    pipe->ended = got == 0;
    return true;
}

static ssize_t cursor_read(void *cookie, char *bytes, size_t size) {
    struct cursor *cursor = cookie;
    struct kept_pipe *pipe = cursor->pipe;
    if (cursor->position == pipe->given.size && !pipe->ended && !take_more(pipe, size))
        return -1;
    const size_t left = pipe->given.size - cursor->position;
    const size_t count = left < size ? left : size;
    memcpy(bytes, pipe->given.bytes + cursor->position, count);
    cursor->position += count;
    return (ssize_t)count;
}

static int cursor_close(void *cookie) {
    free(cookie);
    return 0;
}

FILE *pipe_open(const char *path, const struct stat *status) {
    struct kept_pipe *pipe = find_or_open(path, status);
    struct cursor *cursor = pipe ? malloc(sizeof *cursor) : NULL;
    if (!cursor)
        return NULL;
    *cursor = (struct cursor){.pipe = pipe};
    FILE *stream = fopencookie(cursor, "r", (cookie_io_functions_t){.read = cursor_read, .close = cursor_close});
    if (!stream)
        free(cursor);
    return stream;
}
