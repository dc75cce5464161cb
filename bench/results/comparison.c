#include "bench/results/comparison.h"

#include <inttypes.h>
#include <math.h>

#include "bench/results/groups.h"
#include "common/quantile.h"

/* The quartiles of fewer samples say too little, so their whole range counts. */
enum { LEAST_FOR_QUARTILES = 5 };
/* One sample shows no noise, and emulated ones do not show how the host's load drifts between commands. They prove only
 * a change that noise seldom makes. */
static const double unseen_noise = 0.25;

const char *change_name(enum change change) {
    static const char *const names[] = {
        [CHANGE_SLOWER] = "slower",       [CHANGE_NOW_FAILS] = "now fails",  [CHANGE_FASTER] = "faster",
        [CHANGE_NOW_RUNS] = "now runs",   [CHANGE_UNCHANGED] = "unchanged",  [CHANGE_UNCERTAIN] = "uncertain",
        [CHANGE_NOT_TIMED] = "not timed", [CHANGE_ONLY_OLD] = "only in old", [CHANGE_ONLY_NEW] = "only in new"};
    return names[change];
}

/* Runs of one case pool their samples, so that drift between the runs counts as noise. */
static struct side side_of(struct pool *pool, struct records runs) {
    struct side side = {.runs = runs};
    size_t count = 0;
    for (size_t i = 0; i < runs.count; i++) {
        if (runs.all[i]->state == RECORD_FAILED)
            return (struct side){.runs = runs, .record = runs.all[i]};
        if (!side.record || runs.all[i]->state == RECORD_TIMED)
            side.record = runs.all[i];
        count += runs.all[i]->sample_count;
    }
    if (count == 0)
        return side;

    double *samples = pool_array(pool, count, sizeof *samples);
    for (size_t i = 0; i < runs.count; i++)
        for (size_t j = 0; j < runs.all[i]->sample_count; j++)
            samples[side.sample_count++] = runs.all[i]->samples[j];
    side.seconds = median_of(samples, count);
    const double tail = count < LEAST_FOR_QUARTILES ? 0 : 0.25;
    const double width = quantile_of_sorted(samples, count, 1 - tail) - quantile_of_sorted(samples, count, tail);
    side.scatter = side.seconds > 0 ? width / side.seconds : 0;
    return side;
}

static bool hides_noise(const struct side *side) { return side->sample_count == 1 || side->record->emulated; }

static enum change judge_times(struct pair *pair, double threshold) {
    if (pair->old.seconds == 0 || pair->new.seconds == 0)
        return pair->old.seconds == pair->new.seconds ? CHANGE_UNCHANGED : CHANGE_UNCERTAIN;
    pair->ratio = pair->new.seconds / pair->old.seconds;
    pair->noise = fmax(threshold, pair->old.scatter + pair->new.scatter);
    const double excess = fmax(pair->ratio, 1 / pair->ratio) - 1;
    const bool within_seen_noise = excess <= pair->noise;
    if (hides_noise(&pair->old) || hides_noise(&pair->new))
        pair->noise = fmax(pair->noise, unseen_noise);
    if (excess <= pair->noise)
        return within_seen_noise ? CHANGE_UNCHANGED : CHANGE_UNCERTAIN;
    return pair->ratio > 1 ? CHANGE_SLOWER : CHANGE_FASTER;
}

static enum change judge(struct pair *pair, double threshold) {
    if (!pair->old.record || !pair->new.record)
        return pair->old.record ? CHANGE_ONLY_OLD : CHANGE_ONLY_NEW;
    if (!pair->old.sample_count)
        return pair->new.sample_count ? CHANGE_NOW_RUNS : CHANGE_NOT_TIMED;
    if (!pair->new.sample_count)
        return pair->new.record->state == RECORD_FAILED ? CHANGE_NOW_FAILS : CHANGE_NOT_TIMED;
    return judge_times(pair, threshold);
}

static const char *by_slice(struct pool *pool, const struct record *record, const void *context) {
    (void)context;
    return record->state == RECORD_TIMED ? pool_format(pool, "%a", record->slice_seconds) : NULL;
}

static bool check_alike(struct records runs, group_key *key, const char *difference, struct pool *pool,
                        struct problem *problem) {
    const struct groups kinds = group_by(pool, runs, key, NULL);
    if (kinds.count <= 1)
        return true;
    const struct record *first = kinds.all[0].all[0];
    return refuse(problem, "%s and %s are on one side, but ran %s %s; compare one at a time", first->file->path,
                  kinds.all[1].all[0]->file->path, case_label(pool, first), difference);
}

/* The scatter between unlike runs would pass for noise, and hide a change. */
static bool check_poolable(struct records runs, struct pool *pool, struct problem *problem) {
    return check_alike(runs, by_device, "on different devices", pool, problem) &&
           check_alike(runs, by_slice, "with different --slice", pool, problem);
}

static bool belongs_to(const struct results *results, const struct record *record) {
    for (size_t i = 0; i < results->file_count; i++)
        if (record->file == &results->files[i])
            return true;
    return false;
}

/* The old records come first in `runs`. */
static bool add_pair(struct comparison *comparison, struct records runs, const struct results *old, struct pool *pool,
                     struct problem *problem) {
    struct records before = {runs.all, 0};
    while (before.count < runs.count && belongs_to(old, runs.all[before.count]))
        before.count++;
    const struct records after = {runs.all + before.count, runs.count - before.count};
    struct pair *pair = &comparison->pairs[comparison->count++];
    *pair = (struct pair){.old = side_of(pool, before), .new = side_of(pool, after)};
    pair->change = judge(pair, comparison->threshold);
    comparison->totals[pair->change]++;
    return check_poolable(before, pool, problem) && check_poolable(after, pool, problem);
}

/* Policy, tunables and size. A tunable that one version has and the other lacks would keep every case from matching,
 * so it counts only if swept. `context` is the varied_tunables of the two sides. */
static const char *by_row(struct pool *pool, const struct record *record, const void *context) {
    json_t *const *sides = context;
    struct settings known = {pool_array(pool, record->tunables.count, sizeof *known.all), 0};
    for (size_t i = 0; i < record->tunables.count; i++) {
        const char *key = tunable_key(pool, record, &record->tunables.all[i]);
        const json_t *old = json_object_get(sides[0], key);
        const json_t *new = json_object_get(sides[1], key);
        if ((old && new) || json_is_true(old) || json_is_true(new))
            known.all[known.count++] = record->tunables.all[i];
    }
    return pool_format(pool, "%s%s\n%s", record->policy, settings_key(pool, &known, NULL),
                       size_label(pool, record, "", ""));
}

static double mean_ratio(const struct comparison *comparison) {
    double logarithms = 0;
    double count = 0;
    for (size_t i = 0; i < comparison->count; i++) {
        if (comparison->pairs[i].ratio > 0) {
            logarithms += log(comparison->pairs[i].ratio);
            count++;
        }
    }
    return count > 0 ? exp(logarithms / count) : 0;
}

bool comparison_make(struct comparison *comparison, const struct results *old, const struct results *new,
                     double threshold, struct pool *pool, struct problem *problem) {
    const size_t count = old->records.count + new->records.count;
    *comparison = (struct comparison){.pairs = pool_array(pool, count, sizeof *comparison->pairs),
                                      .threshold = threshold,
                                      .records = {pool_array(pool, count, sizeof(const struct record *)), count}};
    for (size_t i = 0; i < count; i++)
        comparison->records.all[i] =
            i < old->records.count ? old->records.all[i] : new->records.all[i - old->records.count];

    json_t *const tunables[] = {varied_tunables(pool, old->records), varied_tunables(pool, new->records)};
    const struct groups cases = group_by(pool, comparison->records, by_case, NULL);
    bool sound = true;
    for (size_t i = 0; i < cases.count; i++) {
        const struct groups rows = group_by(pool, cases.all[i], by_row, tunables);
        for (size_t j = 0; j < rows.count && sound; j++)
            sound = add_pair(comparison, rows.all[j], old, pool, problem);
    }
    json_decref(tunables[0]);
    json_decref(tunables[1]);
    comparison->mean_ratio = mean_ratio(comparison);
    return sound;
}
