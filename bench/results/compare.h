/* `swingle compare`: what has become faster or slower. */
#ifndef BENCH_RESULTS_COMPARE_H
#define BENCH_RESULTS_COMPARE_H

#include "bench/cli/options.h"
#include "bench/results/pool.h"

/* `argv` starts with the command's name. */
enum exit_status compare_main(int argc, char *const *argv, struct pool *pool, struct problem *problem);

#endif
