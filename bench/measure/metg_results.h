/* METG on one case. Its results are held back until every contender has run, since any of them may set the peak. */
#ifndef BENCH_MEASURE_METG_RESULTS_H
#define BENCH_MEASURE_METG_RESULTS_H

#include "bench/measure/result.h"

/* Start from zeros, and free `results` at the end. */
struct metg_results {
    uint64_t workers;       /* tasks that can run at once; the same for every contender */
    struct result *results; /* each contender's, from short tasks to long ones */
    size_t count;
    struct metg_curve curve; /* of the contender that is running */
};

/* From the threads that stay resident under the workload's default policy. */
uint64_t metg_workers(const struct workload_case *spec, uint64_t resident_threads);

/* Keeps a copy of a result. `next_its` is what its contender runs next, or 0 if it is done. */
bool metg_results_add(struct metg_results *metg, const struct result *result, uint64_t *next_its,
                      struct problem *problem);
/* Gives every result the METG of its contender. */
void metg_results_conclude(struct metg_results *metg);

#endif
