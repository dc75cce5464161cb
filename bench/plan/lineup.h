/* Who runs a case: the policies, and the baselines that they are measured against. */
#ifndef BENCH_PLAN_LINEUP_H
#define BENCH_PLAN_LINEUP_H

#include "bench/baselines/peer.h"
#include "bench/cli/options.h"
#include "bench/plugin/policies.h"

/* A way to run a case without the scheduler. */
struct baseline {
    const char *name;
    const char *summary;
    /* Why it cannot run the case, or NULL if it can. A baseline without this hook is made of peers. */
    const char *(*obstacle)(const struct workload_case *spec);
};

/* By index from 0; NULL past the last. */
const struct baseline *baseline_at(size_t index);
/* Whether it is launch, graph or cdp. */
bool baseline_runs_in_waves(const char *name);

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
