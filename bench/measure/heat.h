/* A heat is the contenders that are open together. They alternate in rounds of one timed run each, so that a device
 * that warms up or slows down hits all alike. */
#ifndef BENCH_MEASURE_HEAT_H
#define BENCH_MEASURE_HEAT_H

#include "bench/measure/trial.h"

enum { MAX_HEAT = 16 };

/* Runs as many of the first trials as memory holds together, one at least, and returns how many. Those that are
 * concluded already are passed over. All are then concluded, unless one of them ends the command. */
size_t heat_run(struct trial *trials, size_t count);

#endif
