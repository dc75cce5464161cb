/* Where results go: standard output, the file of -o, and the exit status. */
#ifndef BENCH_OUTPUT_RECORDER_H
#define BENCH_OUTPUT_RECORDER_H

#include <limits.h>

#include "bench/cli/progress.h"
#include "bench/measure/survey.h"
#include "bench/output/output.h"
#include "bench/plan/plan.h"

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

/* If a failure has left the device unusable, these four end the output and the process. */
void recorder_add(struct recorder *recorder, struct result *result);
/* Concludes the survey, adds its results and frees it. */
void recorder_add_survey(struct recorder *recorder, struct survey *survey);
/* Reports a failure that belongs to no result. */
void recorder_fail(struct recorder *recorder, const struct problem *problem);
/* Reports that the extra run for --counters or --trace failed. */
void recorder_fail_inspection(struct recorder *recorder, struct result *extra);

/* False once further results would go nowhere. */
bool recorder_is_heard(const struct recorder *recorder);

#endif
