/* What `run` or `bench` is to do, on which device. Making it finds every usage error, so that none turns up an hour
 * into a sweep. */
#ifndef BENCH_PLAN_PLAN_H
#define BENCH_PLAN_PLAN_H

#include "bench/plan/lineup.h"
#include "bench/plan/shard.h"
#include "bench/plan/sweep.h"
#include "bench/plan/tuning.h"

struct plan {
    const struct options *options;
    const struct policies *policies;
    struct shard shard;
    swg_runtime *runtime;
    swg_runtime_info device;
    struct sweep sweep;
    struct tunings tunings;
    size_t policy_results; /* in each case; baselines do not count */
};

/* Destroy the runtime even after a failure. */
bool device_open(swg_backend backend, int index, swg_runtime **runtime, swg_runtime_info *info,
                 struct problem *problem);

/* Free a plan even if making it failed. */
bool plan_make(struct plan *plan, const struct options *options, const struct policies *policies,
               struct problem *problem);
void plan_free(struct plan *plan);

struct lineup plan_lineup(const struct plan *plan, const struct workload_case *spec);
/* Each case counts once for each value of --blocks or --workers. */
size_t plan_case_count(const struct plan *plan);

#endif
