/* Fetches a run's trace from the device, and puts it in a file that appears whole or not at all. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/os/files.h"
#include "runtime/base/error.h"
#include "runtime/profile/trace_json.h"

struct trace {
    const swg_program *program;
    struct swg_event *events;
    size_t count;
};

/* Closes up what the workers left of their last pages. A worker's pages rise, so its events stay in order. */
static void drop_unused_room(struct trace *trace) {
    const swg_program *program = trace->program;
    size_t kept = 0;
    for (size_t page = 0; page < trace->count; page += SWG_PAGE_EVENTS) {
        const size_t end = program->activity.workers[trace->events[page].worker].next_event;
        const size_t used = end - page < SWG_PAGE_EVENTS ? end - page : SWG_PAGE_EVENTS;
        memmove(trace->events + kept, trace->events + page, used * sizeof *trace->events);
        kept += used;
    }
    trace->count = kept;
}

static swg_status cannot_write(const char *path) {
    const int cause = errno;
    return swg_fail(swg_status_of(cause, SWG_ERROR_INVALID), "cannot write %s: %s", path, strerror(cause));
}

static swg_status print_and_close(const struct trace *trace, FILE *out, bool is_regular, const char *path) {
    swg_status status = swg_trace_print(out, trace->program, trace->events, trace->count);
    if (status == SWG_OK && (fflush(out) != 0 || ferror(out) || (is_regular && fsync(fileno(out)) != 0)))
        status = cannot_write(path);
    return fclose(out) != 0 && status == SWG_OK ? cannot_write(path) : status;
}

/* Beside the target, so that a rename can replace it. Unlike mkstemp, this heeds the umask. */
static FILE *create_draft(const char *target, char draft[PATH_MAX]) {
    const char *slash = strrchr(target, '/');
    const int folder_length = slash != NULL ? (int)(slash - target) + 1 : 0;
    for (unsigned attempt = 0;; attempt++) {
        if (!swg_path_format(draft, "%.*sswingle-trace.%ld.%u.part", folder_length, target, (long)getpid(), attempt))
            return NULL;
        FILE *out = fopen(draft, "wxe");
        if (out != NULL || errno != EEXIST)
            return out;
    }
}

static swg_status write_file(const struct trace *trace, const char *path) {
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode)) { /* a pipe or a device, which must not be replaced */
        FILE *out = fopen(path, "we");
        return out != NULL ? print_and_close(trace, out, false, path) : cannot_write(path);
    }
    char resolved[PATH_MAX];
    if (exists && (realpath(path, resolved) == NULL || access(resolved, W_OK) != 0))
        return cannot_write(path);
    const char *target = exists ? resolved : path;
    char draft[PATH_MAX];
    FILE *out = create_draft(target, draft);
    if (out == NULL)
        return cannot_write(path);
    if (exists)
        (void)fchmod(fileno(out), old.st_mode & ACCESSPERMS);
    swg_status status = print_and_close(trace, out, true, path);
    if (status == SWG_OK && rename(draft, target) != 0)
        status = cannot_write(path);
    if (status != SWG_OK)
        (void)unlink(draft);
    return status;
}

swg_status swg_program_write_trace(swg_program *program, const char *path) {
    SWG_REQUIRE(program);
    SWG_REQUIRE(path);
    if (program->launch.activity.events == NULL)
        return swg_fail(SWG_ERROR_INVALID, "the program keeps no trace; create it with a trace_capacity");
    if (!program->activity.is_collected)
        return swg_fail(SWG_ERROR_INVALID, "there is no trace until a run has ended and has been waited for");

    struct trace trace = {program, NULL, (size_t)program->activity.pages_used * SWG_PAGE_EVENTS};
    const size_t bytes = trace.count * sizeof *trace.events;
    trace.events = malloc(bytes);
    if (trace.events == NULL)
        return swg_out_of_memory();
    swg_status status = swg_runtime_download(program->runtime, trace.events, program->launch.activity.events, bytes);
    if (status == SWG_OK) {
        drop_unused_room(&trace);
        status = write_file(&trace, path);
    }
    free(trace.events);
    return status;
}
