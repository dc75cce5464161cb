/* What each procedure would like of shared memory, before the shape cuts that down to what there is. */
#ifndef SWINGLE_RUNTIME_PROGRAM_NEEDS_H
#define SWINGLE_RUNTIME_PROGRAM_NEEDS_H

#include "runtime/program/module.h"

struct swg_needs {
    uint32_t liked[SWG_MAX_QUEUES]; /* the capacity of each deque */
    uint32_t least[SWG_MAX_QUEUES]; /* that a cut leaves it */
    uint32_t scratch_loans;         /* in a block: see scratch.cuh */
};

/* With room for everything. */
struct swg_needs swg_needs_in_full(const struct swg_module *module);

/* Before any run: no deque may take much more than another. */
struct swg_needs swg_needs_guessed(const struct swg_module *module);

/* From the tasks of each queue in a usual run. Needs are rounded, so that they seldom change from run to run. */
struct swg_needs swg_needs_measured(const struct swg_module *module, const double tasks[SWG_MAX_QUEUES]);

#endif
