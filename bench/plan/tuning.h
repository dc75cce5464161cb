/* Turns "POLICY.TUNABLE=v1,v2 ..." into one tuning of that policy for each combination. */
#ifndef BENCH_PLAN_TUNING_H
#define BENCH_PLAN_TUNING_H

#include <stdio.h>

#include "bench/cli/options.h"
#include "bench/plugin/policies.h"
#include "procedures/recipe.h"

enum { MAX_TUNINGS = 4096 }; /* of one policy */

/* A value for each of a policy's tunables. */
struct tuning {
    const struct policy *policy; /* NULL for a baseline, which has none */
    uint64_t values[MAX_TUNABLES];
    bool given[MAX_TUNABLES]; /* by the user */
};

struct tuning_axis {
    const struct policy *policy;
    size_t tunable;
    const char *values; /* between commas */
};

/* Start from zeros. */
struct tunings {
    struct tuning_axis axes[MAX_WORDS];
    size_t count;
};

/* Checks every name and value. The `words` end with NULL, and must outlive the tunings. */
bool tunings_read(struct tunings *tunings, const struct policies *policies, const char *const *words,
                  struct problem *problem);

/* At least 1. The last name varies fastest. */
size_t tunings_count(const struct tunings *tunings, const struct policy *policy);
struct tuning tunings_at(const struct tunings *tunings, const struct policy *policy, size_t index);

/* Adds the defines that set the given values. */
void tuning_define(const struct tuning *tuning, struct recipe *recipe);
/* Prints " steal.patience=0" for each given value. */
void tuning_print(FILE *stream, const struct tuning *tuning);

#endif
