/* `swingle compare`: what has become faster or slower. */
#include "bench/commands/commands.h"

#include <inttypes.h>
#include <string.h>

#include "bench/results/comparison.h"
#include "bench/results/groups.h"

/* `warnings` is an object, so that each is kept once. */
static void add_warning(json_t *warnings, const char *text) {
    warn_user("%s", text);
    json_object_set_new(warnings, text, json_null());
}

static void check_pair(const struct record *old, const struct record *new, json_t *warnings, struct pool *pool) {
    const char *old_device = by_device(pool, old, NULL);
    const char *new_device = by_device(pool, new, NULL);
    if (strcmp(old_device, new_device) != 0)
        add_warning(warnings, pool_format(pool, "the devices differ: old is %s, new is %s", old_device, new_device));
    if (old->emulated)
        add_warning(warnings, "the old times are emulated, and say nothing about a GPU");
    if (new->emulated)
        add_warning(warnings, "the new times are emulated, and say nothing about a GPU");
    if (old->state == RECORD_TIMED && new->state == RECORD_TIMED && old->slice_seconds != new->slice_seconds)
        add_warning(warnings, "the sides differ in --slice");
}

/* A run with a seed that none of the others has, or NULL. */
static const struct record *with_odd_seed(struct records runs, struct records others) {
    for (size_t i = 0; i < runs.count; i++) {
        bool shared = false;
        for (size_t j = 0; j < others.count; j++)
            shared |= others.all[j]->file->seed == runs.all[i]->file->seed;
        if (!shared)
            return runs.all[i];
    }
    return NULL;
}

static void check_seeds(const struct pair *pair, json_t *warnings, struct pool *pool) {
    const struct record *old = with_odd_seed(pair->old.runs, pair->new.runs);
    const struct record *new = with_odd_seed(pair->new.runs, pair->old.runs);
    if (old || new)
        add_warning(warnings,
                    pool_format(pool, "the seeds differ, so the input may: old is %" PRIu64 ", new is %" PRIu64,
                                (old ? old : pair->old.record)->file->seed,
                                (new ? new : pair->new.record)->file->seed));
}

/* Prints those that are new, and returns them all as an array. */
static json_t *gather_warnings(const struct comparison *comparison, const struct results sides[2], struct pool *pool) {
    json_t *given = json_object();
    for (const struct pair *pair = comparison->pairs; pair < comparison->pairs + comparison->count; pair++) {
        if (pair->old.record && pair->new.record) {
            check_pair(pair->old.record, pair->new.record, given, pool);
            check_seeds(pair, given, pool);
        }
    }
    if (comparison->totals[CHANGE_UNCERTAIN])
        add_warning(given,
                    "a single sample or an emulated time cannot tell a small change from noise; measure on a GPU, "
                    "with --repeats 5 or more");

    json_t *warnings = json_array();
    for (const struct results *side = sides; side < sides + 2; side++)
        for (size_t i = 0; i < side->warning_count; i++)
            json_array_append_new(warnings, json_string(side->warnings[i]));
    for (void *at = json_object_iter(given); at; at = json_object_iter_next(given, at))
        json_array_append_new(warnings, json_string(json_object_iter_key(at)));
    json_decref(given);
    return warnings;
}

static enum exit_status compare(const struct options *options, const struct results sides[2], struct pool *pool,
                                struct problem *problem) {
    struct comparison comparison;
    if (!comparison_make(&comparison, &sides[0], &sides[1], options->threshold_percent / 100, pool, problem))
        return EXIT_USAGE;
    json_t *warnings = gather_warnings(&comparison, sides, pool);
    if (options->format == FORMAT_JSON)
        comparison_print_json(&comparison, json_incref(warnings));
    else
        comparison_print_table(&comparison, pool);
    json_decref(warnings);

    /* A script must not take this for "nothing got slower". */
    if (comparison.totals[CHANGE_ONLY_OLD] + comparison.totals[CHANGE_ONLY_NEW] == comparison.count) {
        refuse(problem,
               "the two sides have no case in common: workload, parameters, policy, tunables and --blocks or --workers "
               "must all agree");
        return EXIT_USAGE;
    }
    return comparison_regressions(&comparison) ? EXIT_FAILED : EXIT_OK;
}

enum exit_status compare_main(const struct options *options, struct pool *pool, struct problem *problem) {
    const size_t old_count = options->vs_count == 0 && options->file_count == 2 ? 1 : options->files_before_vs;
    const size_t new_count = options->file_count - old_count;
    if (options->vs_count > 1 || old_count == 0 || new_count == 0) {
        refuse(problem, "compare takes OLD.json NEW.json, or several files a side as OLD.json... --vs NEW.json...");
        return EXIT_USAGE;
    }
    struct results sides[2] = {0};
    enum exit_status status = EXIT_USAGE;
    if (results_read(&sides[0], options->files, old_count, pool, problem) &&
        results_read(&sides[1], options->files + old_count, new_count, pool, problem))
        status = compare(options, sides, pool, problem);
    results_close(&sides[0]);
    results_close(&sides[1]);
    return status;
}
