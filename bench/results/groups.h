/* What makes records belong together, and what to call them. */
#ifndef BENCH_RESULTS_GROUPS_H
#define BENCH_RESULTS_GROUPS_H

#include "bench/results/results.h"

struct groups {
    struct records *all; /* none is empty */
    size_t count;
};

/* Records with equal keys form a group. A record whose key is NULL is left out. */
typedef const char *group_key(struct pool *pool, const struct record *record, const void *context);

/* Groups and their records keep the order in which they first appear. */
struct groups group_by(struct pool *pool, struct records records, group_key *key, const void *context);

/* The same for the same settings in any order. `except` is a name to leave out, or NULL. */
const char *settings_key(struct pool *pool, const struct settings *settings, const char *except);

/* Keys that need no context. */
group_key by_case;   /* workload and parameters */
group_key by_device; /* also fit to be shown */

/* "uts tree=T1" */
const char *case_label(struct pool *pool, const struct record *record);

/* Maps the tunable_key of each tunable among the records to its one value, or to true if it has several. The caller
 * releases it. */
json_t *varied_tunables(struct pool *pool, struct records records);
const char *tunable_key(struct pool *pool, const struct record *record, const struct assignment *tunable);
/* "steal patience=0", with those tunables and the ones that the command line set; and any --slice. */
const char *contender_label(struct pool *pool, const struct record *record, const json_t *varied);

/* Such as " --blocks 8" or " workers=4", from " --" and " ", or " " and "=". Empty if the record has no size. */
const char *size_label(struct pool *pool, const struct record *record, const char *before, const char *between);

#endif
