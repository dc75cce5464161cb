/* What a contender is measured with, and the way to measure one on its own. */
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
    bool instrumented;       /* the program keeps what --counters and --trace ask for */
};

/* Fills in a result that has only its case, policy and tuning. After SWG_ERROR_FATAL the program is left as it is. */
void measure(const struct measurement *measurement, struct result *result);

#endif
