#ifndef BENCH_CLI_HELP_H
#define BENCH_CLI_HELP_H

#include <stdio.h>

#include "bench/cli/options.h"

/* COMMAND_NONE gives the overview. */
void help_print(FILE *stream, enum command command);

#endif
