/* The files of --plugin. */
#ifndef BENCH_PLUGIN_LOAD_H
#define BENCH_PLUGIN_LOAD_H

#include "bench/cli/options.h"
#include "bench/plugin/policies.h"

/* Adds the workloads to those that workload_find knows, for the rest of the process, and the other files to
 * the policies. If there is one such workload and the words name none, puts its name before them. */
bool plugins_load(struct options *options, struct policies *policies, struct problem *problem);

#endif
