/* The command line of a command whose words are results files. */
#ifndef BENCH_RESULTS_ARGUMENTS_H
#define BENCH_RESULTS_ARGUMENTS_H

#include <getopt.h>

#include "bench/results/pool.h"
#include "common/problem.h"

struct arguments {
    int argc;
    char *const *argv; /* from the command's name */
    const char *short_options;
    const struct option *long_options;
    const char **paths; /* those read so far */
    size_t path_count;
};

enum { ARGUMENTS_END = -1, ARGUMENTS_REFUSED = '?' };

struct arguments arguments_open(int argc, char *const *argv, const char *short_options,
                                const struct option *long_options, struct pool *pool);

/* Gathers paths up to the next option, and returns its key. Its value is in `optarg`. */
int arguments_next(struct arguments *arguments, struct problem *problem);

#endif
