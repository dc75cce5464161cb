/* How each contender is drawn, in every plot of a report. */
#ifndef BENCH_REPORT_LOOK_H
#define BENCH_REPORT_LOOK_H

#include "bench/results/results.h"

struct look {
    const char *colour; /* "#rrggbb", by policy */
    int marker, dash;   /* gnuplot's pointtype and dashtype */
};

struct palette {
    json_t *strangers; /* the policies that have no fixed look, and the place of each */
};

struct palette palette_open(struct records records);
void palette_close(struct palette *palette);

/* `variant` tells apart a policy's curves in one plot, from 0. It leaves the colour alone. */
struct look look_of(const struct palette *palette, const char *policy, size_t variant);

#endif
