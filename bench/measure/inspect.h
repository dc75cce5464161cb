/* --counters and --trace: one more run, of a program that is instrumented, so that the timed runs pay nothing. */
#ifndef BENCH_MEASURE_INSPECT_H
#define BENCH_MEASURE_INSPECT_H

#include "bench/measure/trial.h"
#include "bench/plan/plan.h"

bool inspection_is_wanted(const struct measure_config *config);

/* Runs and concludes the instrumented trial, and writes its trace. If that fails, the trial's result says why. */
void inspect(const struct plan *plan, size_t case_number, struct trial *trial, struct inspection *inspection);

#endif
