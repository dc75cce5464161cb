/* Keeps a command from writing over a file that it reads, or two outputs to one file. */
#ifndef BENCH_CLI_OVERWRITES_H
#define BENCH_CLI_OVERWRITES_H

#include "bench/cli/options.h"

/* Whether a write to one path would replace the other, however each is spelt. Pipes and devices are never replaced. */
bool is_same_file(const char *one, const char *other);

/* Looks at the plug-ins, the workload's files, --output and --trace. */
bool overwrites_check(const struct options *options, struct problem *problem);

#endif
