/* The command line, read but not yet checked against any workload. */
#ifndef BENCH_CLI_OPTIONS_H
#define BENCH_CLI_OPTIONS_H

#include <stdint.h>

#include "common/problem.h"

enum exit_status { EXIT_OK = 0, EXIT_FAILED = 1, EXIT_USAGE = 2, EXIT_INTERRUPTED = 130, EXIT_TERMINATED = 143 };

enum command { COMMAND_RUN, COMMAND_BENCH, COMMAND_LIST, COMMAND_CHECK, COMMAND_NONE };
enum format { FORMAT_TABLE, FORMAT_JSON, FORMAT_CSV };

enum { MAX_WORDS = 64, MAX_PLUGINS = 16, MAX_BLOCK_COUNTS = 256, MAX_REPEATS = 10000 };
enum { MAX_TRACE_CAPACITY = 1 << 30 }; /* the library's limit, so that it is met before anything runs */
enum { DEFAULT_TIMEOUT_SECONDS = 60, DEFAULT_TRACE_CAPACITY = 1000000 };

/* A number that is 0 asks for its default. */
struct options {
    char *const *argv; /* ends with NULL */
    enum command command;
    const char *words[MAX_WORDS + 1];     /* the workload, then its name=value words; ends with NULL */
    const char *tunables[MAX_WORDS + 1];  /* the policy.name=value words; ends with NULL */
    const char *plugins[MAX_PLUGINS + 1]; /* the files of --plugin and of check; ends with NULL */
    bool metg;
    bool help;
    bool version;
    enum format format;
    const char *policies; /* separated by commas, or NULL */
    swg_backend backend;
    uint64_t device;
    uint64_t repeats;
    double timeout_seconds;
    uint64_t seed;
    uint64_t queue_capacity;
    const char *blocks; /* separated by commas, or NULL */
    const char *output; /* the file of -o, or NULL */
    const char *trace;  /* the file of --trace, or NULL */
    uint64_t trace_capacity;
    double slice_seconds;
    bool counters;
    bool shard;
    bool device_given;
};

/* Indexed by swg_backend. */
extern const char *const backend_names[];

bool options_parse(int argc, char *const *argv, struct options *options, struct problem *problem);

/* Refuses "-", and an option that stands where the name was left out, as in `--trace --counters`. */
bool options_check_output_name(const char *option, const char *path, struct problem *problem);

/* The values of --blocks; without it, the one value 0. */
size_t options_blocks_count(const struct options *options);
uint32_t options_blocks_at(const struct options *options, size_t index);

#endif
