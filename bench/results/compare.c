#include "bench/results/compare.h"

#include <inttypes.h>
#include <string.h>

#include "bench/results/arguments.h"
#include "bench/results/comparison.h"
#include "bench/results/groups.h"
#include "common/number.h"

static const char help[] =
    "Usage: swingle compare OLD.json NEW.json [OPTION ...]\n"
    "       swingle compare OLD.json... --vs NEW.json... [OPTION ...]\n"
    "\n"
    "Compares results of `swingle bench --json`, case by case. A difference within the noise of the samples is\n"
    "called unchanged.\n"
    "\n"
    "Options:\n"
    "  --vs                  ends the old files and begins the new, where a side has several, such as shards\n"
    "  --threshold PERCENT   the least difference that counts, however steady the samples (default 5)\n"
    "  --json                print the comparison as JSON\n"
    "  -h, --help            this text\n"
    "\n"
    "Exit status: 0; 1 if a case is slower or now fails; 2 for bad usage or input, or no case in common.\n";

enum { KEY_HELP = 'h', KEY_VS = 256, KEY_THRESHOLD, KEY_JSON };

static const struct option long_options[] = {{"vs", no_argument, NULL, KEY_VS},
                                             {"threshold", required_argument, NULL, KEY_THRESHOLD},
                                             {"json", no_argument, NULL, KEY_JSON},
                                             {"help", no_argument, NULL, KEY_HELP},
                                             {0}};

struct request {
    struct arguments arguments;
    size_t old_count; /* of the paths */
    double threshold_percent;
    bool json, help;
};

static bool read_request(struct request *request, struct problem *problem) {
    struct arguments *arguments = &request->arguments;
    size_t dividers = 0;
    for (int key; (key = arguments_next(arguments, problem)) != ARGUMENTS_END;) {
        if (key == ARGUMENTS_REFUSED)
            return false;
        if (key == KEY_THRESHOLD &&
            !parse_real("--threshold", optarg, (struct real_range){0, 1e6}, &request->threshold_percent, problem))
            return false;
        if (key == KEY_VS && dividers++ == 0)
            request->old_count = arguments->path_count;
        request->json |= key == KEY_JSON;
        request->help |= key == KEY_HELP;
    }
    if (dividers == 0 && arguments->path_count == 2)
        request->old_count = 1;
    return request->help || (dividers <= 1 && request->old_count > 0 && request->old_count < arguments->path_count) ||
           refuse(problem, "compare takes OLD.json NEW.json, or several files a side as OLD.json... --vs NEW.json...");
}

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

static enum exit_status compare(const struct request *request, const struct results sides[2], struct pool *pool,
                                struct problem *problem) {
    struct comparison comparison;
    if (!comparison_make(&comparison, &sides[0], &sides[1], request->threshold_percent / 100, pool, problem))
        return EXIT_USAGE;
    json_t *warnings = gather_warnings(&comparison, sides, pool);
    if (request->json)
        comparison_print_json(&comparison, json_incref(warnings));
    else
        comparison_print_table(&comparison, pool);
    json_decref(warnings);

    /* A script must not take this for "nothing got slower". */
    if (comparison.totals[CHANGE_ONLY_OLD] + comparison.totals[CHANGE_ONLY_NEW] == comparison.count) {
        refuse(problem, "the two sides have no case in common: workload, parameters, policy, tunables and --blocks "
                        "must all agree");
        return EXIT_USAGE;
    }
    return comparison_regressions(&comparison) ? EXIT_FAILED : EXIT_OK;
}

enum exit_status compare_main(int argc, char *const *argv, struct pool *pool, struct problem *problem) {
    struct request request = {.arguments = arguments_open(argc, argv, "h", long_options, pool), .threshold_percent = 5};
    if (!read_request(&request, problem))
        return EXIT_USAGE;
    if (request.help) {
        fputs(help, stdout);
        return EXIT_OK;
    }
    const char *const *paths = request.arguments.paths;
    const size_t new_count = request.arguments.path_count - request.old_count;
    struct results sides[2] = {0};
    enum exit_status status = EXIT_USAGE;
    if (results_read(&sides[0], paths, request.old_count, pool, problem) &&
        results_read(&sides[1], paths + request.old_count, new_count, pool, problem))
        status = compare(&request, sides, pool, problem);
    results_close(&sides[0]);
    results_close(&sides[1]);
    return status;
}
