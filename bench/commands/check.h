/* `swingle check`: compiles a plug-in without running it, and shows what its kernel needs. */
#ifndef BENCH_COMMANDS_CHECK_H
#define BENCH_COMMANDS_CHECK_H

#include "bench/cli/options.h"
#include "bench/plugin/policies.h"

/* The file has been loaded as a plug-in. */
enum exit_status check_main(const struct options *options, const struct policies *policies, struct problem *problem);

#endif
