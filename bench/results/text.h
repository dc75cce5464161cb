/* Names and figures, as `compare` and `report` show them. */
#ifndef BENCH_RESULTS_TEXT_H
#define BENCH_RESULTS_TEXT_H

#include "bench/results/pool.h"
#include "common/number.h"

/* Valid UTF-8 that neither a terminal nor XML objects to. Any other byte is spelt out: a newline is "\x0a". */
const char *printable(struct pool *pool, const char *text);

/* Of valid UTF-8. */
size_t character_count(const char *text);
/* Replaces the middle of a longer text with an ellipsis, since names tend to differ at their ends. */
const char *shortened(struct pool *pool, const char *text, size_t most_characters);

/* Three significant digits: "81.0 Gtasks/s". */
const char *quantity(struct pool *pool, double value, const char *unit);

#endif
