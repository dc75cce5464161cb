/* The figures that --counters and --slice add to a result, under the names that JSON and CSV share. */
#ifndef BENCH_OUTPUT_FIGURES_H
#define BENCH_OUTPUT_FIGURES_H

#include "bench/measure/result.h"

enum { MAX_FIGURES = 16 };

struct figure {
    const char *name; /* NULL ends them */
    double value;
    bool is_count;
};

struct figures {
    struct figure all[MAX_FIGURES];
};

struct figures figures_of_inspection(const struct inspection *inspection);
struct figures figures_of_slices(const struct slices *slices, double budget_seconds);

#endif
