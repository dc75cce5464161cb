/* `swingle list`: what there is to choose from. */
#ifndef BENCH_COMMANDS_LIST_H
#define BENCH_COMMANDS_LIST_H

#include "bench/cli/options.h"
#include "bench/plugin/policies.h"

bool list_main(const struct options *options, const struct policies *policies, struct problem *problem);

#endif
