/* How each contender is drawn, in every plot of a report. */
#ifndef BENCH_REPORT_LOOK_H
#define BENCH_REPORT_LOOK_H

#include "bench/results/results.h"

struct look {
    const char *colour; /* "#rrggbb", by policy */
    int marker, dash;   /* gnuplot's pointtype and dashtype */
};

/* What it takes to name and draw the contenders of some records. */
struct legend {
    json_t *varied_tunables;
    json_t *strangers; /* the policies that have no fixed look, and the place of each */
};

struct legend legend_open(struct pool *pool, struct records records);
void legend_close(struct legend *legend);

/* `variant` tells apart a policy's curves in one plot, from 0. It leaves the colour alone. */
struct look look_of(const struct legend *legend, const char *policy, size_t variant);

#endif
