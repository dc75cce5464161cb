/* The ways to run a case without the scheduler, which the policies are measured against. */
#ifndef BENCH_BASELINES_BASELINE_H
#define BENCH_BASELINES_BASELINE_H

#include <stddef.h>

enum baseline_kind {
    BASELINE_GRID,  /* the library launches one ordinary kernel */
    BASELINE_WAVES, /* the library launches kernels for each generation of tasks */
    BASELINE_PEERS, /* the command has kernels of its own for some workloads: see peer.h */
};

struct baseline {
    const char *name;
    enum baseline_kind kind;
    const char *summary;
};

/* By index from 0; NULL past the last. */
const struct baseline *baseline_at(size_t index);
/* NULL if there is none. */
const struct baseline *baseline_find(const char *name);

#endif
