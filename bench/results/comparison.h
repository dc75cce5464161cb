/* Two sets of results, matched and judged. docs/results.md states the rule. */
#ifndef BENCH_RESULTS_COMPARISON_H
#define BENCH_RESULTS_COMPARISON_H

#include "bench/results/results.h"

enum change {
    CHANGE_SLOWER,
    CHANGE_NOW_FAILS,
    CHANGE_FASTER,
    CHANGE_NOW_RUNS,
    CHANGE_UNCHANGED,
    CHANGE_UNCERTAIN,
    CHANGE_NOT_TIMED,
    CHANGE_ONLY_OLD,
    CHANGE_ONLY_NEW,
    CHANGE_KINDS,
};

/* All the records of one case on one side. */
struct side {
    struct records runs;
    const struct record *record; /* one that failed, if any did; NULL if the side lacks the case */
    size_t sample_count;         /* 0 unless timed */
    double seconds;
    double scatter; /* of the samples, as a share of `seconds` */
};

struct pair {
    struct side old, new;
    enum change change;
    double ratio; /* new time over old; 0 unless both have one */
    double noise; /* a time must exceed the other by more than this share to count */
};

struct comparison {
    struct pair *pairs; /* those of a workload with the same parameters are neighbours */
    size_t count;
    size_t totals[CHANGE_KINDS];
    double threshold;       /* the least noise */
    double mean_ratio;      /* geometric; 0 if there is no ratio */
    struct records records; /* of both sides */
};

bool comparison_make(struct comparison *comparison, const struct results *old, const struct results *new,
                     double threshold, struct pool *pool, struct problem *problem);

const char *change_name(enum change change);

static inline size_t comparison_regressions(const struct comparison *comparison) {
    return comparison->totals[CHANGE_SLOWER] + comparison->totals[CHANGE_NOW_FAILS];
}

/* The record from which the pair takes its case and contender. */
static inline const struct record *pair_record(const struct pair *pair) {
    return pair->new.record ? pair->new.record : pair->old.record;
}

void comparison_print_table(const struct comparison *comparison, struct pool *pool);
/* Takes over `warnings`, an array. */
void comparison_print_json(const struct comparison *comparison, json_t *warnings);

#endif
