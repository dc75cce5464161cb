/* Where results go: standard output, the file of -o, and the exit status. */
#ifndef BENCH_OUTPUT_RECORDER_H
#define BENCH_OUTPUT_RECORDER_H

#include <limits.h>

#include "bench/measure/contest.h"
#include "bench/output/output.h"

struct sink {
    const struct printer *printer; /* NULL if the sink is not in use, or has failed */
    FILE *stream;
};

enum { TO_STDOUT, TO_FILE, SINKS };

/* Start from zeros. */
struct recorder {
    struct output output;
    struct sink sinks[SINKS];
    char path[PATH_MAX];
    char *text; /* the file waits here until the end, so that a killed command leaves no part of it */
    size_t text_bytes;
    struct progress progress;
    enum exit_status status; /* the worst so far */
};

/* Refuses a file that could not be written. Once open, a recorder must be begun and ended. */
bool recorder_open(struct recorder *recorder, const struct plan *plan, struct problem *problem);
void recorder_begin(struct recorder *recorder);
void recorder_end(struct recorder *recorder);

/* For a contest. `context` is the recorder. */
news_callback recorder_take;

#endif
