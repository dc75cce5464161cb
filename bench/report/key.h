/* The key to a plot's curves: to the right of it, or below if the names are many or long. */
#ifndef BENCH_REPORT_KEY_H
#define BENCH_REPORT_KEY_H

#include "bench/report/frame.h"

/* Before frame_draw: sets `right` and `key_height`. */
void key_make_room(struct frame *frame, const struct chart *chart);
void key_draw(const struct frame *frame, struct script *script, const struct chart *chart);

/* Clauses of gnuplot's, for a curve and for its sample in the key. */
const char *line_style(struct pool *pool, struct look look);
const char *point_style(struct pool *pool, struct look look);

#endif
