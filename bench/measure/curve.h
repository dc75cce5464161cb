/* The runs behind --metg. */
#ifndef BENCH_MEASURE_CURVE_H
#define BENCH_MEASURE_CURVE_H

#include "bench/measure/trial.h"

/* Adds a result for each length of task to the trial's metg_results, and concludes the trial. */
void measure_curve(struct trial *trial);

/* The threads that stay resident under the workload's default policy. */
bool measure_resident_threads(const struct measurement *measurement, struct kernel_size size, uint64_t *threads,
                              struct problem *problem);

#endif
