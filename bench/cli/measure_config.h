/* The part of the command line that says how a case is measured. It is all that bench/measure/ knows of the options. */
#ifndef BENCH_CLI_MEASURE_CONFIG_H
#define BENCH_CLI_MEASURE_CONFIG_H

#include <stdbool.h>
#include <stdint.h>

enum { MAX_REPEATS = 10000 };

/* A number that is 0 asks for its default. */
struct measure_config {
    bool is_benchmark;     /* bench warms up and repeats, where run does neither */
    bool names_contenders; /* --policy is given */
    uint64_t repeats;
    double timeout_seconds;
    uint64_t seed;
    uint64_t queue_capacity;
    double slice_seconds;
    bool metg;
    bool activity;     /* --counters */
    const char *trace; /* the file of --trace, or NULL */
    uint64_t trace_capacity;
};

#endif
