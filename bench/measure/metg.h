/* The arithmetic of Task Bench's minimum effective task granularity: how short tasks can be, scheduling included,
 * before the rate falls under half of the peak. */
#ifndef BENCH_MEASURE_METG_H
#define BENCH_MEASURE_METG_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { METG_MAX_POINTS = 25 }; /* a power of two each */

struct metg_point {
    uint64_t its;
    double granularity; /* elapsed seconds * workers / tasks */
    double rate;
};

/* One contender on one case, from short tasks to long ones. */
struct metg_curve {
    struct metg_point points[METG_MAX_POINTS];
    size_t count;
};

enum metg_kind {
    METG_FOUND,
    METG_AT_MOST,     /* even the shortest tasks reach half of the peak */
    METG_NEVER,       /* not even the longest do */
    METG_NOT_MEASURED /* no point has a rate */
};

struct metg {
    enum metg_kind kind;
    double seconds; /* if found, or the bound */
    double best_rate;
    double peak_rate;
};

/* The `its` to measure next, or 0 once longer tasks would show no more. `run_seconds` is what the last point took. */
uint64_t metg_next_its(const struct metg_curve *curve, double run_seconds);

double metg_best_rate(const struct metg_curve *curve);
struct metg metg_of(const struct metg_curve *curve, double peak_rate);

const char *metg_kind_name(enum metg_kind kind);

#endif
