/* `swingle report`: plots and tables in one HTML file. */
#ifndef BENCH_REPORT_REPORT_H
#define BENCH_REPORT_REPORT_H

#include "bench/cli/options.h"
#include "bench/results/pool.h"

/* `argv` starts with the command's name. */
enum exit_status report_main(int argc, char *const *argv, struct pool *pool, struct problem *problem);

#endif
