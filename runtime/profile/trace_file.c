#include "runtime/profile/trace_file.h"

#include <stdlib.h>
#include <string.h>

#include "common/os/writer.h"
#include "runtime/base/error.h"
#include "runtime/profile/trace_json.h"

/* Closes up what the workers left of their last pages. A worker's pages rise, so its events stay in order. */
static size_t drop_unused_room(const struct swg_activity *activity, struct swg_event *events, size_t count) {
    size_t kept = 0;
    for (size_t page = 0; page < count; page += SWG_PAGE_EVENTS) {
        const size_t end = activity->workers[events[page].worker].next_event;
        const size_t used = end - page < SWG_PAGE_EVENTS ? end - page : SWG_PAGE_EVENTS;
        memmove(events + kept, events + page, used * sizeof *events);
        kept += used;
    }
    return kept;
}

static swg_status cannot_write(const char *path) {
    const int cause = errno;
    return swg_fail(swg_status_of(cause, SWG_ERROR_INVALID), "cannot write %s: %s", path, strerror(cause));
}

static swg_status write_file(const struct swg_activity *activity, char *const *names, const struct swg_event *events,
                             size_t count, const char *path) {
    struct output_file file;
    if (!swg_output_open(&file, path))
        return cannot_write(path);
    const swg_status status = swg_trace_print(file.stream, activity, names, events, count);
    if (status == SWG_OK)
        return swg_output_commit(&file) ? SWG_OK : cannot_write(path);
    swg_output_discard(&file);
    return status;
}

swg_status swg_trace_write(const struct swg_activity *activity, char *const *names, const char *path) {
    if (activity->on_device.events == NULL)
        return swg_fail(SWG_ERROR_INVALID, "the program keeps no trace; create it with a trace_capacity");
    if (!activity->is_collected)
        return swg_fail(SWG_ERROR_INVALID, "there is no trace until a run has ended and has been waited for");

    const size_t count = (size_t)activity->pages_used * SWG_PAGE_EVENTS;
    struct swg_event *events = malloc(count * sizeof *events);
    if (events == NULL)
        return swg_out_of_memory();
    swg_status status =
        swg_runtime_download(activity->runtime, events, activity->on_device.events, count * sizeof *events);
    if (status == SWG_OK)
        status = write_file(activity, names, events, drop_unused_room(activity, events, count), path);
    free(events);
    return status;
}
