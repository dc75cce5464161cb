/* How often to time a contender: until its spread is small, or its time is up. */
#ifndef BENCH_MEASURE_REPEATS_H
#define BENCH_MEASURE_REPEATS_H

#include "bench/measure/result.h"

struct repeat_rule {
    size_t least;            /* runs, unless they would pass `budget_seconds` */
    size_t convincing;       /* runs that it takes to believe a small spread */
    size_t most;             /* runs */
    double small_spread;     /* as a share of the median */
    double budget_seconds;   /* for the timed runs themselves */
    double patience_seconds; /* on the host's clock, resets and checks included, for going beyond `least` */
};

struct repeat_rule repeats_rule(const struct measure_config *config, bool emulated);

/* `spent_seconds` is the host time that the result's samples have taken. */
bool repeats_allow_more(const struct repeat_rule *rule, const struct result *result, double spent_seconds);
bool repeats_have_settled(const struct repeat_rule *rule, const struct result *result);

#endif
