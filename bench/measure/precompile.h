/* Compiles several contenders' programs at once, so that each finds its own in the cache. */
#ifndef BENCH_MEASURE_PRECOMPILE_H
#define BENCH_MEASURE_PRECOMPILE_H

#include "bench/measure/trial.h"

/* Passes over peers and concluded trials. What does not compile is left for trial_open to report. */
void precompile(struct trial *trials, size_t count, int architecture);

#endif
