/* `swingle run` and `swingle bench`, which differ only in their defaults. */
#ifndef BENCH_COMMANDS_RUNNER_H
#define BENCH_COMMANDS_RUNNER_H

#include "bench/cli/options.h"
#include "bench/plugin/policies.h"

/* Reports a failed run itself. If it refuses to start, `problem` says why. */
enum exit_status runner_main(const struct options *options, const struct policies *policies, struct problem *problem);

#endif
