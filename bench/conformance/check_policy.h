/* `swingle check` on a policy: what it costs on a GPU, and whether it passes the conformance suite. */
#ifndef BENCH_CONFORMANCE_CHECK_POLICY_H
#define BENCH_CONFORMANCE_CHECK_POLICY_H

#include "bench/cli/options.h"

/* A fault of the policy's is printed here. Anything else that goes wrong is left in `problem`. */
enum exit_status check_policy(const struct options *options, const char *path, struct problem *problem);

#endif
