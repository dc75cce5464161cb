#include "tests/support/timeline.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "tests/support/harness.h"

struct track {
    bool is_labelled;
    int64_t process; /* that its latest label gave it */
    int64_t end_ns;
};

static int by_beginning(const void *a, const void *b) {
    const struct timeline_event *first = a, *second = b;
    return (first->begin_ns > second->begin_ns) - (first->begin_ns < second->begin_ns);
}

/* Criterion's assertions are slow even when they hold, so this one tests first. */
static void require(bool holds, const json_t *event, const char *what) {
    if (!holds)
        cr_assert_fail("%s: %s", what, json_dumps(event, 0));
}

static void read_event(struct timeline *timeline, json_t *json, struct track *tracks, uint32_t workers) {
    const char *type, *name, *category = "";
    json_int_t process, thread, tasks = 0, batches = 0;
    double begin = -1, duration = -1;
    require(json_unpack(json, "{s:s, s:s, s:I, s:I, s?s, s?F, s?F, s?{s?I, s?I}}", "ph", &type, "name", &name, "pid",
                        &process, "tid", &thread, "cat", &category, "ts", &begin, "dur", &duration, "args", "tasks",
                        &tasks, "batches", &batches) == 0,
            json, "malformed");
    if (strcmp(category, "trace") == 0)
        return;
    require(thread >= 1 && thread <= workers, json, "of no worker");
    struct track *track = &tracks[thread - 1];
    if (strcmp(type, "M") == 0) {
        timeline->tracks += !track->is_labelled;
        track->is_labelled = true;
        track->process = process;
        return;
    }
    require(*category != '\0' && track->is_labelled && process == track->process, json, "on a track with no label");
    require(strcmp(category, "handover") == 0 ? strcmp(type, "i") == 0 : strcmp(type, "X") == 0 && duration >= 0, json,
            "of the wrong type");
    const int64_t begin_ns = llround(begin * 1000);
    require(begin_ns >= track->end_ns, json, "overlaps the one before");
    track->end_ns = begin_ns + llround(fmax(duration, 0) * 1000);
    timeline->events[timeline->count++] =
        (struct timeline_event){category, name, process, thread, begin_ns, track->end_ns, tasks + batches};
}

struct timeline timeline_of(swg_program *program) {
    assert_ok(swg_program_write_trace(program, "trace.json"));
    json_error_t error;
    struct timeline timeline = {.file = json_load_file("trace.json", JSON_REJECT_DUPLICATES, &error)};
    cr_assert(timeline.file, "line %d: %s", error.line, error.text);
    json_t *events;
    json_int_t tasks, dropped, tick_ns;
    cr_assert(json_unpack(timeline.file, "{s:o, s:{s:I, s:I, s:I}}", "traceEvents", &events, "otherData", "tasks",
                          &tasks, "dropped_events", &dropped, "clock_tick_ns", &tick_ns) == 0);
    timeline.tasks = tasks;
    timeline.dropped = dropped;
    timeline.tick_ns = tick_ns;

    const uint32_t workers = harness_info(program).workers;
    struct track *tracks = calloc(workers, sizeof *tracks);
    timeline.events = calloc(json_array_size(events), sizeof *timeline.events);
    cr_assert(tracks && timeline.events);
    for (size_t i = 0; i < json_array_size(events); i++)
        read_event(&timeline, json_array_get(events, i), tracks, workers);
    free(tracks);
    cr_assert_eq(timeline.tracks, workers);
    qsort(timeline.events, timeline.count, sizeof *timeline.events, by_beginning);
    return timeline;
}

void timeline_release(struct timeline *timeline) {
    json_decref(timeline->file);
    free(timeline->events);
}

struct timeline_sum timeline_sum(const struct timeline *timeline, const char *category, const char *name) {
    struct timeline_sum sum = {0};
    for (const struct timeline_event *event = timeline->events; event < timeline->events + timeline->count; event++) {
        if (strcmp(event->category, category) == 0 && (name == NULL || strcmp(event->name, name) == 0)) {
            sum.events++;
            sum.count += event->count;
            sum.ns += event->end_ns - event->begin_ns;
        }
    }
    return sum;
}
