/* METG on one case. Its results are held back until every contender has run, since any of them may set the peak. */
#ifndef BENCH_MEASURE_SURVEY_H
#define BENCH_MEASURE_SURVEY_H

#include "bench/measure/result.h"

/* Start from zeros. */
struct survey {
    uint64_t workers;       /* tasks that can run at once; the same for every contender */
    struct result *results; /* each contender's, from short tasks to long ones */
    size_t count;
    struct metg_curve curve; /* of the contender that is running */
};

/* Refuses a case that has no METG. `words` are the user's, and end with NULL. */
bool survey_accepts(const struct workload_case *spec, const char *const *words, struct problem *problem);

/* From the threads that stay resident under the workload's default policy. */
uint64_t survey_workers(const struct workload_case *spec, uint64_t resident_threads);

/* Keeps a copy of a result. `next_its` is what its contender runs next, or 0 if it is done. */
bool survey_add(struct survey *survey, const struct result *result, uint64_t *next_its, struct problem *problem);
/* Gives every result the METG of its contender. */
void survey_conclude(struct survey *survey);
void survey_free(struct survey *survey);

#endif
