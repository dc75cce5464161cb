#include "bench/cli/options.h"

#include <getopt.h>
#include <string.h>

#include "bench/cli/commas.h"
#include "bench/cli/overwrites.h"
#include "common/params.h"

const char *const backend_names[] = {
    [SWG_BACKEND_AUTO] = "auto", [SWG_BACKEND_CUDA] = "cuda", [SWG_BACKEND_CPU] = "cpu", NULL};

static const char *const command_names[] = {[COMMAND_RUN] = "run",
                                            [COMMAND_BENCH] = "bench",
                                            [COMMAND_LIST] = "list",
                                            [COMMAND_CHECK] = "check",
                                            [COMMAND_NONE] = NULL};

enum option_key {
    KEY_WORD = 1, /* what getopt_long returns for a word that is no option */
    KEY_NO_VALUE = ':',
    KEY_HELP = 'h',
    KEY_OUTPUT = 'o',
    KEY_VERSION = 256,
    KEY_JSON,
    KEY_CSV,
    KEY_POLICY,
    KEY_PLUGIN,
    KEY_BACKEND,
    KEY_DEVICE,
    KEY_REPEATS,
    KEY_TIMEOUT,
    KEY_SEED,
    KEY_QUEUE_CAPACITY,
    KEY_BLOCKS,
    KEY_METG,
    KEY_SHARD,
    KEY_SLICE,
    KEY_COUNTERS,
    KEY_TRACE,
    KEY_TRACE_CAPACITY,
};

static const struct option long_options[] = {
    {"policy", required_argument, NULL, KEY_POLICY},
    {"plugin", required_argument, NULL, KEY_PLUGIN},
    {"backend", required_argument, NULL, KEY_BACKEND},
    {"device", required_argument, NULL, KEY_DEVICE},
    {"repeats", required_argument, NULL, KEY_REPEATS},
    {"timeout", required_argument, NULL, KEY_TIMEOUT},
    {"seed", required_argument, NULL, KEY_SEED},
    {"queue-capacity", required_argument, NULL, KEY_QUEUE_CAPACITY},
    {"blocks", required_argument, NULL, KEY_BLOCKS},
    {"metg", no_argument, NULL, KEY_METG},
    {"slice", required_argument, NULL, KEY_SLICE},
    {"counters", no_argument, NULL, KEY_COUNTERS},
    {"trace", required_argument, NULL, KEY_TRACE},
    {"trace-capacity", required_argument, NULL, KEY_TRACE_CAPACITY},
    {"shard", no_argument, NULL, KEY_SHARD},
    {"output", required_argument, NULL, KEY_OUTPUT},
    {"json", no_argument, NULL, KEY_JSON},
    {"csv", no_argument, NULL, KEY_CSV},
    {"help", no_argument, NULL, KEY_HELP},
    {"version", no_argument, NULL, KEY_VERSION},
    {0},
};

/* A parameter has no dot in its name, and a path no '=' before its first slash. */
static bool is_tunable(const char *word) {
    const size_t name = strcspn(word, "=/");
    return word[name] == '=' && memchr(word, '.', name);
}

static bool add_plugin(struct options *options, const char *path, struct problem *problem) {
    for (size_t i = 0; i < MAX_PLUGINS; i++) {
        if (!options->plugins[i]) {
            options->plugins[i] = path;
            return true;
        }
    }
    return refuse(problem, "there may be %d plug-ins at most", MAX_PLUGINS);
}

static bool add_word(struct options *options, const char *word, struct problem *problem) {
    if (options->command == COMMAND_NONE) {
        uint64_t command = COMMAND_NONE;
        bool known = parse_choice("command", word, command_names, &command, problem);
        options->command = (enum command)command;
        return known || problem_append(problem, ", compare, report"); /* which read their own options */
    }
    if (options->command == COMMAND_CHECK && (!options->plugins[0] || !strchr(word, '=')))
        return add_plugin(options, word, problem);
    const char **words = is_tunable(word) ? options->tunables : options->words;
    for (size_t i = 0; i < MAX_WORDS; i++) {
        if (!words[i]) {
            words[i] = word;
            return true;
        }
    }
    return refuse(problem, "too many arguments");
}

static bool set_format(struct options *options, enum format format, struct problem *problem) {
    if (options->format != FORMAT_TABLE && options->format != format)
        return refuse(problem, "--json and --csv cannot be combined");
    options->format = format;
    return true;
}

static bool set_backend(struct options *options, const char *name, struct problem *problem) {
    uint64_t backend = SWG_BACKEND_AUTO;
    bool known = parse_choice("back end", name, backend_names, &backend, problem);
    options->backend = (swg_backend)backend;
    return known;
}

bool options_check_output_name(const char *option, const char *path, struct problem *problem) {
    return path[0] != '-' ||
           refuse(problem, "%s needs a file's name, not '%s'; for a file of that name, write ./%s", option, path, path);
}

/* A second list would silently take the place of the first. */
static bool set_list(const char *option, const char **list, const char *value, struct problem *problem) {
    if (*list)
        return refuse(problem, "%s is given twice; write %s %s,%s", option, option, *list, value);
    *list = value;
    return true;
}

static bool read_blocks(const char *list, size_t index, uint64_t *blocks, struct problem *problem) {
    struct list_item item;
    return commas_item(list, index, &item, problem) &&
           parse_count("--blocks", item.text, (struct count_range){1, INT32_MAX}, blocks, problem);
}

static bool set_blocks(struct options *options, const char *list, struct problem *problem) {
    if (!set_list("--blocks", &options->blocks, list, problem))
        return false;
    if (commas_count(list) > MAX_BLOCK_COUNTS)
        return refuse(problem, "--blocks may have %d values at most", MAX_BLOCK_COUNTS);
    uint64_t blocks = 0;
    for (size_t i = 0; i < commas_count(list); i++)
        if (!read_blocks(list, i, &blocks, problem))
            return false;
    return true;
}

size_t options_blocks_count(const struct options *options) {
    return options->blocks ? commas_count(options->blocks) : 1;
}

uint32_t options_blocks_at(const struct options *options, size_t index) {
    uint64_t blocks = 0;
    struct problem none; /* set_blocks has checked the values */
    return options->blocks && read_blocks(options->blocks, index, &blocks, &none) ? (uint32_t)blocks : 0;
}

static bool refuse_option(const char *word, struct problem *problem) {
    if (optopt >= KEY_VERSION) /* getopt_long knew the option */
        return refuse(problem, "%.*s takes no value", (int)strcspn(word, "="), word);
    refuse(problem, "unknown option '%s'; choose from", word);
    for (size_t i = 0; long_options[i].name; i++)
        problem_append(problem, "%s --%s", i ? "," : "", long_options[i].name);
    return false;
}

/* `word` is the argument in which the option was found. */
static bool apply(struct options *options, int key, const char *word, const char *value, struct problem *problem) {
    switch (key) {
    case KEY_WORD:
        return add_word(options, value, problem);
    case KEY_HELP:
        options->help = true;
        return true;
    case KEY_VERSION:
        options->version = true;
        return true;
    case KEY_METG:
        options->metg = true;
        return true;
    case KEY_SHARD:
        options->shard = true;
        return true;
    case KEY_COUNTERS:
        options->counters = true;
        return true;
    case KEY_TRACE:
        options->trace = value;
        return options_check_output_name("--trace", value, problem);
    case KEY_TRACE_CAPACITY:
        return parse_count("--trace-capacity", value, (struct count_range){1, MAX_TRACE_CAPACITY},
                           &options->trace_capacity, problem);
    case KEY_SLICE:
        return parse_real("--slice", value, (struct real_range){1e-6, 1e9}, &options->slice_seconds, problem);
    case KEY_OUTPUT:
        options->output = value;
        return options_check_output_name("--output", value, problem);
    case KEY_JSON:
        return set_format(options, FORMAT_JSON, problem);
    case KEY_CSV:
        return set_format(options, FORMAT_CSV, problem);
    case KEY_POLICY:
        return set_list("--policy", &options->policies, value, problem);
    case KEY_PLUGIN:
        return add_plugin(options, value, problem);
    case KEY_BACKEND:
        return set_backend(options, value, problem);
    case KEY_DEVICE:
        options->device_given = true;
        return parse_count("--device", value, (struct count_range){0, INT32_MAX}, &options->device, problem);
    case KEY_REPEATS:
        return parse_count("--repeats", value, (struct count_range){1, MAX_REPEATS}, &options->repeats, problem);
    case KEY_TIMEOUT:
        return parse_real("--timeout", value, (struct real_range){1e-6, 1e9}, &options->timeout_seconds, problem);
    case KEY_SEED:
        return parse_count("--seed", value, (struct count_range){0, COUNT_MAX}, &options->seed, problem);
    case KEY_QUEUE_CAPACITY:
        return parse_count("--queue-capacity", value, (struct count_range){1, COUNT_MAX}, &options->queue_capacity,
                           problem);
    case KEY_BLOCKS:
        return set_blocks(options, value, problem);
    case KEY_NO_VALUE:
        return refuse(problem, "%s needs a value", word);
    default:
        return refuse_option(word, problem);
    }
}

static bool suits_command(const struct options *options, struct problem *problem) {
    const struct {
        const char *name;
        bool given;
    } flags[] = {{"--output", options->output != NULL},   {"--shard", options->shard},
                 {"--slice", options->slice_seconds > 0}, {"--counters", options->counters},
                 {"--trace", options->trace != NULL},     {"--trace-capacity", options->trace_capacity > 0}};
    if (options->help || (options->command != COMMAND_LIST && options->command != COMMAND_CHECK))
        return true;
    for (size_t i = 0; i < sizeof flags / sizeof *flags; i++)
        if (flags[i].given)
            return refuse(problem, "%s goes with run or bench", flags[i].name);
    return true;
}

bool options_parse(int argc, char *const *argv, struct options *options, struct problem *problem) {
    *options = (struct options){.argv = argv, .command = COMMAND_NONE};
    optind = 0; /* starts getopt afresh */
    for (;;) {
        const char *word = argv[optind > 0 ? optind : 1];
        /* "-" hands over the other words in their order, and ":" leaves the messages to us. */
        int key = getopt_long(argc, argv, "-:ho:", long_options, NULL);
        if (key == -1)
            break;
        if (!apply(options, key, word, optarg, problem))
            return false;
    }
    for (int after_dashes = optind; after_dashes < argc; after_dashes++)
        if (!add_word(options, argv[after_dashes], problem))
            return false;
    return suits_command(options, problem) && overwrites_check(options, problem);
}
