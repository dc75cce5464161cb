/* What the epilogue of a kernel leaves for the host, and for the runs that are queued behind it. */
#ifndef SWINGLE_RUNTIME_ABI_RECORD_H
#define SWINGLE_RUNTIME_ABI_RECORD_H

#include "runtime/abi/layout.h"
#include "runtime/abi/report.h"

enum swg_failure {
    SWG_FAILURE_NONE,
    SWG_FAILURE_STOPPED, /* by the deadline or by the host */
    SWG_FAILURE_RING_FULL,
    SWG_FAILURE_OVERFLOW_FULL,
    SWG_FAILURE_JOINS_FULL,
    SWG_FAILURE_POOL_FULL, /* the detail is 1 if a join wanted the page */
    SWG_FAILURE_TASK,
    SWG_FAILURE_COUNTER_MISUSED,
    SWG_FAILURE_TOO_MANY_PROMISES,
    SWG_FAILURE_PROMISE_SURPLUS,
    SWG_FAILURE_PROMISE_OUTSIDE,
    SWG_FAILURE_UNBALANCED,      /* all workers idle for good, and yet spawned differs from finished */
    SWG_FAILURE_GRID_SPAWNED,    /* a task spawned in the grid baseline */
    SWG_FAILURE_NOT_LAUNCHED,    /* a launch from the device failed */
    SWG_FAILURE_COUNT_TOO_LARGE, /* of initial tasks in device memory; it is the detail */
    /* For these, the detail is the task's node. */
    SWG_FAILURE_NOT_A_PREDECESSOR,
    SWG_FAILURE_CELL_EMPTY,
    SWG_FAILURE_CELL_VALUE,
    SWG_FAILURE_CELL_OUTSIDE,
};

struct swg_outcome {
    uint32_t failure; /* the first one wins */
    uint32_t queue;
    int32_t detail; /* a task's code, a full ring's capacity, spawned minus finished, or CUDA's error */
};

/* In the host's memory, with the keys of the merged report behind it. A run that is skipped changes only the first two
 * words. */
struct swg_run_record {
    uint32_t is_new; /* the host clears it at any time, to see whether queued runs make progress */
    uint32_t skipped;
    struct swg_outcome outcome;
    uint32_t open_joins;
    uint64_t nanoseconds; /* which stand in for the events that a queued run lacks */
    uint64_t timeout_ns;
    uint32_t initial_tasks[SWG_MAX_QUEUES]; /* in the arrays; 0 for a held queue that the host has counted */
};

static inline struct swg_cell *swg_record_cells(struct swg_run_record *record) {
    return (struct swg_cell *)(record + 1);
}

/* What one queued run tells the next. Zero at first, and again once the host has seen it broken. */
struct swg_series {
    uint32_t is_broken;
    uint32_t skipped;
    uint64_t started_ns;
};

enum { SWG_GATHER_THREADS = 256 };

#endif
