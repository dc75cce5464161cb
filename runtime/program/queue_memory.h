/* A program's global memory, in one allocation: the control blocks, the policy's part, the queues and the reports. */
#ifndef SWINGLE_RUNTIME_PROGRAM_QUEUE_MEMORY_H
#define SWINGLE_RUNTIME_PROGRAM_QUEUE_MEMORY_H

#include "runtime/program/shape.h"

enum { SWG_MAX_QUEUE_CAPACITY = 1 << 30 };

struct swg_queue_memory {
    const struct swg_module *module;
    const struct swg_shape *shape;
    uint32_t capacity;    /* 0 if the mode has no queues */
    bool capacity_is_set; /* by the caller; otherwise it does not limit the initial tasks */
    void *base;
    size_t bytes;
    size_t zeroed_bytes; /* these come first; a run that finishes leaves them ready for the next */
    bool needs_zeroing;

    /* The pieces. Of each pair, a kernel uses one and zeroes the other for its successor. */
    struct swg_control *controls[2];
    struct swg_cursors *cursors[2];
    bool current_control;
    bool current_cursors;
    uint32_t *marks;
    void *policy_memory;
    struct swg_range_place *range_boards;
    struct swg_ring_storage rings[SWG_MAX_QUEUES];
    struct swg_ring_storage policy_rings[SWG_MAX_PROCEDURES];
    struct swg_pool_storage overflows[SWG_MAX_QUEUES];
    struct swg_pool_storage joins;
    struct swg_wave_state *wave_state;
    struct swg_cell *reports;
};

/* A capacity of 0 asks for the default. */
swg_status swg_queue_memory_create(struct swg_queue_memory *memory, uint32_t capacity);
swg_status swg_queue_memory_begin_run(struct swg_queue_memory *memory);

#endif
