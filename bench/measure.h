/* One contender, measured on its own. */
#ifndef BENCH_MEASURE_H
#define BENCH_MEASURE_H

#include "bench/trial.h"

/* Fills in a result that has only its case, policy and tuning. After SWG_ERROR_FATAL the program is left as it is. */
void measure(const struct measurement *measurement, struct result *result);

/* For --metg: gives the survey a result for each length of task, and concludes the trial. */
void measure_curve(struct trial *trial);

/* The threads that stay resident under the workload's default policy. */
bool measure_resident_threads(const struct measurement *measurement, uint32_t blocks, uint64_t *threads,
                              struct problem *problem);

#endif
