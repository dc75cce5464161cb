/* A chart, drawn. */
#ifndef BENCH_REPORT_FIGURE_H
#define BENCH_REPORT_FIGURE_H

#include "bench/report/chart.h"

struct figure {
    const char *file_name; /* "rate-3-uts.svg": unique in a report, and safe in a path or an attribute */
    const char *svg;       /* serves both as a file and inside HTML */
};

/* `number` counts the figures of the chart's topic, from 1. */
bool figure_draw(struct figure *figure, const struct chart *chart, size_t number, struct pool *pool,
                 struct problem *problem);

/* Printable text, made fit for the content of an HTML or XML element or a quoted attribute. */
const char *escaped(struct pool *pool, const char *text);

#endif
