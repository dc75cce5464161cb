/* The structs that the host (C) and a compiled program (CUDA or C++) hand to each other. */
#ifndef SWINGLE_RUNTIME_ABI_ABI_H
#define SWINGLE_RUNTIME_ABI_ABI_H

#include <stdint.h>

#include "queue/storage.h"
#include "runtime/abi/activity.h"
#include "runtime/abi/cell.h"

enum {
    SWG_MAX_PROCEDURES = 16,
    SWG_MAX_QUEUES = 32, /* of procedures, their ranges and their signals; a lane watches each */
    SWG_MAX_PAYLOAD_BYTES = 256,
    SWG_MAX_SCRATCH_BYTES = 227 << 10,
    SWG_MAX_ARGS_BYTES = 1024, /* of all procedures together */
    SWG_STASHED_JOINS = 255,   /* free records that a worker may keep */
    SWG_RING_PER_WORKER = 1 << 30,
    SWG_STOP_FLAGS = 64 /* copies of the one flag, so that idle workers do not all poll one line */
};

/* Starts the message of a static_assert that needs no more explaining. */
#define SWG_BRIEFLY "in brief: "

/* ---- What a program tells the host about itself ---- */

struct swg_queue_layout {
    uint32_t width;
    uint32_t batch; /* tasks that run at once in a worker */
    uint32_t payload_bytes;
    uint32_t quads; /* of a payload in a queue */
    uint32_t scratch_bytes;
    uint32_t result_bytes;
    uint32_t args_offset;
    uint32_t args_bytes;
    uint32_t first_total; /* its reducers among the program's */
    uint32_t total_count;
    uint32_t procedure;    /* whose tasks, ranges or arrivals the queue holds */
    uint32_t policy_rings; /* or SWG_RING_PER_WORKER */
    uint32_t continuation;
    uint32_t range_queue; /* 0 if the procedure takes no ranges */
};

/* Who starts the next wave, in the baselines that have a kernel for each procedure: see waves.cuh. */
enum swg_wave_driver { SWG_NO_WAVES, SWG_WAVES_BY_HOST, SWG_WAVES_BY_GRAPH, SWG_WAVES_BY_DEVICE };

struct swg_wave_layout {
    uint32_t driver;
    uint32_t block_threads[SWG_MAX_PROCEDURES];
    uint32_t shared_bytes[SWG_MAX_PROCEDURES];
};

struct swg_layout {
    uint32_t queue_count; /* the procedures' queues come first, in their order */
    uint32_t deque_count; /* the queues, then the deques of signals, which have no ring */
    uint32_t join_quads;  /* of a record; 0 in a program with no continuation */
    uint32_t total_count;
    uint32_t block_threads;
    uint32_t block_workers;
    uint32_t block_shared_bytes;  /* besides the workers' parts */
    uint32_t worker_shared_bytes; /* a worker's part, before its deques' slots */
    uint32_t policy_bytes_per_worker;
    struct swg_queue_layout queues[SWG_MAX_QUEUES];
    struct swg_wave_layout waves;
};

/* A range of tasks in a queue: this, then the payload that they are made from. */
struct swg_range_header {
    uint64_t first;
    uint64_t count;
};

/* ---- What the host gives a run ---- */

enum swg_failure {
    SWG_FAILURE_NONE,
    SWG_FAILURE_STOPPED, /* by the deadline or by the host */
    SWG_FAILURE_RING_FULL,
    SWG_FAILURE_OVERFLOW_FULL,
    SWG_FAILURE_JOINS_FULL,
    SWG_FAILURE_TASK,
    SWG_FAILURE_COUNTER_MISUSED,
    SWG_FAILURE_TOO_MANY_PROMISES,
    SWG_FAILURE_UNBALANCED,   /* all workers idle for good, and yet spawned differs from finished */
    SWG_FAILURE_GRID_SPAWNED, /* a task spawned in the grid baseline */
    SWG_FAILURE_NOT_LAUNCHED, /* a launch from the device failed */
};

struct swg_outcome {
    uint32_t finished;
    uint32_t failure; /* the first one wins */
    uint32_t queue;
    int32_t detail; /* a task's code, a full ring's capacity, spawned minus finished, or CUDA's error */
};

struct swg_outlet_counters {
    struct swg_counter given; /* positions given to senders */
    struct swg_counter taken; /* what was last seen of the host's position */
};

/* Zero at the start of a kernel. There are two, and each kernel zeroes the other, which saves a memset in every launch.
 * Each member starts a line of SWG_COUNTER_BYTES and takes a quad at most. */
struct swg_control {
    struct swg_outcome outcome;
    char apart[SWG_COUNTER_BYTES - sizeof(struct swg_outcome)];
    uint64_t ledger; /* see termination.cuh */
    char also_apart[SWG_COUNTER_BYTES - sizeof(uint64_t)];
    struct swg_counter stop[SWG_STOP_FLAGS];
    struct swg_counter closed;                     /* a service's: whether its close has been booked */
    struct swg_counter inlets[SWG_MAX_PROCEDURES]; /* see inlet.cuh */
    struct swg_outlet_counters outlets[SWG_MAX_PROCEDURES];
};

/* Zero at the start of a run, and kept through its pauses. There are two, as above. */
struct swg_cursors {
    struct swg_counter seeds[SWG_MAX_QUEUES][SWG_MAX_SEED_SHARDS];
};

/* In host memory, and read and written by both sides during a run. */
struct swg_host_flags {
    uint32_t stop;                       /* the host asks */
    uint32_t started;                    /* the kernel tells */
    uint32_t orders[SWG_MAX_PROCEDURES]; /* the launch baseline's latest wave */
    uint64_t close; /* the host ends a service: 2^32 plus the tasks that it submitted, modulo 2^32 */
};

/* An order: the low bits of the wave's number, whether it has any task, and the blocks that one procedure needs. */
enum { SWG_ORDER_NUMBERS = 256, SWG_ORDER_GOES_ON = 256, SWG_ORDER_BLOCK = 512 };

/* What the kernels of a wave baseline share. Only the counters change during a wave. */
struct swg_wave_state {
    struct swg_counter spawned[SWG_MAX_QUEUES]; /* for the next wave */
    struct swg_counter records_claimed;         /* in this wave */
    struct swg_counter records_freed;           /* in all waves */
    uint64_t number;                            /* of this wave, from 1 */
    uint32_t counts[SWG_MAX_QUEUES];            /* of this wave */
    uint64_t deadline;
    uint32_t relayed;      /* the period in which the host's flag was last read */
    uint32_t records_made; /* before this wave, as are the next two */
    uint32_t records_reused;
    uint32_t records_reusable;
};

/* A queue's ring holds only payloads here: two halves of its capacity, which waves read and write in turn. The links
 * of the joins are a ring of the freed records. */
struct swg_wave_launch {
    struct swg_wave_state *state;
    uint64_t graph_loop; /* the handle of the graph's condition */
    uint32_t most_blocks[SWG_MAX_PROCEDURES];
    uint32_t blind_blocks[SWG_MAX_PROCEDURES]; /* for a launch made before the size of its wave is known */
};

struct swg_queue_launch {
    struct swg_seeds_storage seeds;
    struct swg_ring_storage ring;
    struct swg_pool_storage overflow;
    uint32_t deque_offset; /* of its slots in a worker's shared memory */
    uint32_t deque_capacity;
};

/* The kernel's one parameter. */
struct swg_launch {
    unsigned char args[SWG_MAX_ARGS_BYTES];
    struct swg_control *control;
    struct swg_control *next_control;
    struct swg_cursors *cursors;
    struct swg_cursors *next_cursors;
    struct swg_host_flags *host_flags;
    void *policy_memory;
    struct swg_cell *reports; /* out: see below */
    uint32_t *marks;          /* out, for each worker: see SWG_MARK_LEFT */
    void *snapshot;           /* null unless the run may pause */
    uint64_t *channels;       /* a service's, in host memory */
    uint32_t channel_words;
    uint32_t resumes;      /* from the snapshot */
    uint32_t held;         /* a bit for each queue whose tasks must wait */
    uint32_t watch_cycles; /* between a busy worker's looks at the flags and the clock */
    uint64_t timeout_ns;
    uint64_t slice_ns;
    uint32_t seed;
    uint32_t initial_tasks; /* all that this kernel starts with and may run */
    uint32_t workers;
    uint32_t multiprocessors;
    uint32_t shared_bytes;
    uint32_t worker_shared_bytes;
    struct swg_pool_storage joins;
    struct swg_ring_storage policy_rings[SWG_MAX_PROCEDURES];
    struct swg_queue_launch queues[SWG_MAX_QUEUES];
    struct swg_wave_launch waves;
    struct swg_activity_launch activity;
};

/* ---- What a run gives back ----
 *
 * Each warp writes one report, a row of cells, as it leaves, and the host merges the rows. A report holds a few
 * cells of the run, then a few cells for each queue, then the procedures' reducers. */

enum { SWG_WAVE_REPORT_BLOCKS = 8 }; /* the warps of a wave baseline share the rows of so many blocks */
enum { SWG_REPORT_HANDOVERS, SWG_REPORT_START_NS, SWG_REPORT_CELLS };
enum swg_queue_cell {
    SWG_QUEUE_TASKS,
    SWG_QUEUE_GROWTH, /* spawned minus run; signed */
    SWG_QUEUE_HIGH_WATER,
    SWG_QUEUE_WAITING, /* counters that have had some of their arrivals; modulo 2^32 */
    SWG_QUEUE_BUSY_NS,
    SWG_QUEUE_END_NS, /* on the wall clock, as is the start */
    SWG_QUEUE_CELLS
};
static inline uint32_t swg_report_queue(uint32_t queue, uint32_t cell) {
    return SWG_REPORT_CELLS + SWG_QUEUE_CELLS * queue + cell;
}
static inline uint32_t swg_report_total(uint32_t queue_count, uint32_t total) {
    return swg_report_queue(queue_count, total);
}

/* A worker's mark is 0 if it left idle. Otherwise it is 1 plus the queue of its latest task, plus this once it has
 * left. */
enum { SWG_MARK_LEFT = 1 << 8 };

#endif
