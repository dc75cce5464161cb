/* The entry point of each command. One that refuses to start says why in `problem`, and reports any other failure
 * itself. The plug-ins have been loaded. */
#ifndef BENCH_COMMANDS_COMMANDS_H
#define BENCH_COMMANDS_COMMANDS_H

#include "bench/cli/options.h"
#include "bench/plugin/policies.h"
#include "bench/results/pool.h"

/* Both run and bench. */
enum exit_status runner_main(const struct options *options, const struct policies *policies, struct problem *problem);
bool list_main(const struct options *options, const struct policies *policies, struct problem *problem);
enum exit_status check_main(const struct options *options, const struct policies *policies, struct problem *problem);
/* What check_main does with the file of a policy. */
enum exit_status check_policy(const struct options *options, const char *path, struct problem *problem);
enum exit_status compare_main(const struct options *options, struct pool *pool, struct problem *problem);
enum exit_status report_main(const struct options *options, struct pool *pool, struct problem *problem);
/* COMMAND_NONE gives the overview. */
void help_print(FILE *stream, enum command command);

#endif
