/* Turns "WORKLOAD name=v1,v2 ..." into one validated case for each combination. */
#ifndef BENCH_PLAN_SWEEP_H
#define BENCH_PLAN_SWEEP_H

#include "procedures/workload.h"

enum { MAX_CASES = 4096 };

/* Start from zeros. */
struct sweep {
    struct workload_case *cases;
    size_t count;
};

/* The name=values `words` end with NULL and must outlive the sweep. The last name varies fastest. */
bool sweep_add_workload(struct sweep *sweep, const struct workload *workload, const char *const *words,
                        const swg_runtime_info *device, struct problem *problem);
/* The same, where the first word names a built-in workload. */
bool sweep_add(struct sweep *sweep, const char *const *words, const swg_runtime_info *device, struct problem *problem);
/* The same, with the workload's usual sweep, unless the words name its parameter. */
bool sweep_add_usual(struct sweep *sweep, const char *const *words, const swg_runtime_info *device,
                     struct problem *problem);
/* A few cases that show what the policies are good and bad at; or, if there are any, the plugged-in workloads. */
bool sweep_add_tour(struct sweep *sweep, const swg_runtime_info *device, struct problem *problem);
void sweep_free(struct sweep *sweep);

#endif
