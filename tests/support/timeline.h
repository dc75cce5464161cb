/* Reads a program's trace back, and fails the test unless it keeps to the Trace Event Format and docs/tracing.md. */
#ifndef TESTS_SUPPORT_TIMELINE_H
#define TESTS_SUPPORT_TIMELINE_H

#include <jansson.h>
#include <swingle/swingle.h>

struct timeline_event {
    const char *category;
    const char *name;
    int64_t multiprocessor, worker;
    int64_t begin_ns, end_ns;
    int64_t count; /* of tasks or batches */
};

struct timeline {
    json_t *file;
    struct timeline_event *events; /* by their beginnings */
    size_t count;
    int64_t tracks;
    int64_t tasks, dropped, tick_ns; /* as the file states them */
};

/* Through a file in the current folder. */
struct timeline timeline_of(swg_program *program);
void timeline_release(struct timeline *timeline);

struct timeline_sum {
    int64_t events, count, ns;
};
/* A NULL name stands for any. */
struct timeline_sum timeline_sum(const struct timeline *timeline, const char *category, const char *name);

#endif
