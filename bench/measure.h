/* Runs one job under one policy: compile, load, warm up, then timed runs, each one verified. */
#ifndef BENCH_MEASURE_H
#define BENCH_MEASURE_H

#include "bench/baselines/peer.h"
#include "bench/progress.h"
#include "bench/survey.h"

struct measurement {
    const struct options *options;
    const struct progress *progress;
    bool emulated;
    int device;
    struct job *job;
    const struct peer *peer; /* NULL if the library runs the job */
    struct survey *survey;   /* with --metg, gets each result that is timed */
};

/* Fills in a result that has only its case, policy and tuning. After SWG_ERROR_FATAL the program is left as it is. */
void measure(const struct measurement *measurement, struct result *result);

/* The threads that stay resident under the workload's default policy. */
bool measure_resident_threads(const struct measurement *measurement, uint32_t blocks, uint64_t *threads,
                              struct problem *problem);

#endif
