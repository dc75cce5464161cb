/* Runs the gnuplot that is on the PATH. */
#ifndef BENCH_REPORT_GNUPLOT_H
#define BENCH_REPORT_GNUPLOT_H

#include <stdio.h>

#include "bench/results/pool.h"
#include "common/problem.h"

/* An unnamed file to write a script into, or NULL. */
FILE *gnuplot_file(struct problem *problem);

/* Returns what the script prints, from "<svg" on, or NULL. */
const char *gnuplot_run(FILE *script, struct pool *pool, struct problem *problem);

#endif
