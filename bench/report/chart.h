/* What one plot shows, apart from how it is drawn. */
#ifndef BENCH_REPORT_CHART_H
#define BENCH_REPORT_CHART_H

#include "bench/report/look.h"
#include "bench/report/plan.h"

/* More could not be told apart. A plan that has more is drawn in parts. */
enum { MOST_SERIES = 24, MOST_NOTES = 2 * MOST_SERIES + 1 };

struct point {
    double x, y;
    double low, high; /* y at the quartiles of the samples */
};

/* One contender: a curve, or a bar. */
struct series {
    const char *label;
    const char *figure; /* a bar's value or why it has none; a curve's METG; or "" */
    bool failed;        /* somewhere */
    struct look look;
    struct point *points; /* in the order in which they are joined */
    size_t point_count;
    double metg_seconds; /* 0 unless it was found */
};

struct axis {
    const char *name;
    const char *unit; /* takes an SI prefix; NULL if the name says all */
};

/* On what the curves leave out. */
struct note {
    const char *text;
    bool is_failure;
};

struct chart {
    enum topic topic;
    bool bars;
    bool emulated;
    const char *workload;
    const char *title;
    const char *settings; /* those that all its records share */
    const char *device;
    struct axis x, y;
    struct series series[MOST_SERIES];
    size_t series_count;
    struct note notes[MOST_NOTES];
    size_t note_count;
};

/* Fills in a plan's part, from 0. Returns false past the last. */
bool chart_make(struct chart *chart, const struct plan *plan, size_t part, const struct palette *palette,
                struct pool *pool);

#endif
