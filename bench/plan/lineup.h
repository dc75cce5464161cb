/* Who runs a case: the policies, and the baselines that they are measured against. */
#ifndef BENCH_PLAN_LINEUP_H
#define BENCH_PLAN_LINEUP_H

#include "bench/baselines/peer.h"
#include "bench/cli/options.h"
#include "bench/plugin/policies.h"

struct contender {
    const char *name;
    const struct policy *policy; /* NULL for a baseline */
    const char *obstacle;        /* why it cannot run the case, or NULL */
    const struct peer *peer;     /* NULL if the library runs the case */
};

enum { MAX_CONTENDERS = MAX_POLICIES + 16 };

struct lineup {
    struct contender contenders[MAX_CONTENDERS];
    size_t count;
};

/* Those that --policy names. Without it, `bench` takes all that apply, and `run` the plugged-in policies or else the
 * workload's default. */
bool lineup_choose(const struct options *options, const struct policies *policies, const struct workload_case *spec,
                   bool on_gpu, struct lineup *lineup, struct problem *problem);

#endif
