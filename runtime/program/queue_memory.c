/* A program's global memory: the control block, the policy's part, each queue's backlog, and the reports. */
#include <inttypes.h>
#include <stdlib.h>

#include "runtime/base/error.h"
#include "runtime/program.h"

enum { SMALLEST_DEFAULT_CAPACITY = 1 << 10, LARGEST_DEFAULT_CAPACITY = 1 << 27 };

/* With no base, only measures. */
struct arena {
    char *base;
    size_t used;
};

static void *carve(struct arena *arena, size_t bytes) {
    void *piece = arena->base ? arena->base + arena->used : NULL;
    arena->used += (bytes + SWG_LINE_BYTES - 1) / SWG_LINE_BYTES * SWG_LINE_BYTES;
    return piece;
}

static uint32_t mask_for(uint32_t capacity) {
    uint32_t slots = 2;
    while (slots < capacity)
        slots *= 2;
    return slots - 1;
}

/* Ranges, and the spawns of tasks that are still running, are few beside the tasks that wait. */
static uint32_t side_capacity(uint32_t capacity) {
    enum { UNCUT = 1 << 16, CUT = 20 };
    return capacity <= UNCUT ? capacity : UNCUT + (capacity - UNCUT) / CUT;
}

static uint32_t policy_ring_count(const swg_program *program, uint32_t queue) {
    const uint32_t rings = program->layout.queues[queue].policy_rings;
    return rings == SWG_RING_PER_WORKER ? program->launch.workers : rings;
}

/* Twice an even split, since tasks do not spread evenly. */
static uint32_t policy_ring_capacity(uint32_t capacity, uint32_t rings) {
    enum { LEAST = 512 };
    const uint32_t part = rings <= 2 ? capacity : capacity / rings * 2;
    return part > LEAST ? part : capacity > LEAST ? LEAST : capacity;
}

static void carve_tickets(struct arena *arena, struct swg_ring_storage *rings, size_t count, uint32_t capacity) {
    rings->capacity = capacity;
    rings->mask = mask_for(capacity);
    rings->ends = carve(arena, count * sizeof *rings->ends);
    rings->ready = carve(arena, count * sizeof *rings->ready);
    rings->tickets = carve(arena, count * (rings->mask + 1UL) * sizeof *rings->tickets);
}

static void carve_links(struct arena *arena, struct swg_pool_storage *pool, uint32_t capacity) {
    pool->capacity = capacity;
    pool->mask = mask_for(capacity);
    pool->used = carve(arena, sizeof *pool->used);
    pool->links = carve(arena, (pool->mask + 1UL) * sizeof *pool->links);
}

static void carve_zeroed_part(struct arena *arena, swg_program *program, uint32_t capacity) {
    struct swg_launch *launch = &program->launch;
    launch->policy_memory = carve(arena, (size_t)program->layout.policy_bytes_per_worker * launch->workers);
    for (uint32_t queue = 0; queue < program->layout.queue_count; queue++)
        carve_tickets(arena, &launch->queues[queue].ring, 1,
                      queue < program->procedure_count ? capacity : side_capacity(capacity));
    for (uint32_t queue = 0; queue < program->procedure_count; queue++) {
        const uint32_t rings = policy_ring_count(program, queue);
        carve_tickets(arena, &launch->policy_rings[queue], rings, policy_ring_capacity(capacity, rings));
    }
    for (uint32_t queue = 0; queue < program->layout.deque_count; queue++)
        carve_links(arena, &launch->queues[queue].overflow, side_capacity(capacity));
    /* Records that workers keep at hand do not count against the capacity. */
    if (program->layout.join_quads != 0)
        carve_links(arena, &launch->joins, capacity + launch->workers * SWG_STASHED_JOINS);
}

static void carve_payloads(struct arena *arena, swg_program *program) {
    struct swg_launch *launch = &program->launch;
    for (uint32_t queue = 0; queue < program->layout.deque_count; queue++) {
        struct swg_queue_launch *storage = &launch->queues[queue];
        if (queue < program->layout.queue_count)
            storage->ring.payloads = carve(arena, (storage->ring.mask + 1UL) * swg_slot_bytes(program, queue));
        storage->overflow.slots = carve(arena, (storage->overflow.mask + 1UL) * swg_slot_bytes(program, queue));
    }
    for (uint32_t queue = 0; queue < program->procedure_count; queue++) {
        struct swg_ring_storage *rings = &launch->policy_rings[queue];
        rings->payloads =
            carve(arena, policy_ring_count(program, queue) * (rings->mask + 1UL) * swg_slot_bytes(program, queue));
    }
    launch->joins.slots = carve(arena, (launch->joins.mask + 1UL) * program->layout.join_quads * SWG_QUAD_BYTES);
}

/* See struct swg_wave_launch. Each run prepares all of it anew. */
static void carve_waves(struct arena *arena, swg_program *program, uint32_t capacity) {
    struct swg_launch *launch = &program->launch;
    launch->waves.state = carve(arena, sizeof *launch->waves.state);
    for (uint32_t queue = 0; queue < program->layout.queue_count; queue++) {
        struct swg_ring_storage *ring = &launch->queues[queue].ring;
        ring->capacity = queue < program->procedure_count ? capacity : side_capacity(capacity);
        ring->payloads = carve(arena, 2UL * ring->capacity * swg_slot_bytes(program, queue));
    }
    if (program->layout.join_quads != 0) {
        /* A wave may free a record again before all that it took from the ring have been read; hence twice the room. */
        carve_links(arena, &launch->joins, 2 * capacity);
        launch->joins.capacity = capacity;
        launch->joins.slots = carve(arena, (size_t)capacity * program->layout.join_quads * SWG_QUAD_BYTES);
    }
}

static size_t lay_out(swg_program *program, uint32_t capacity, void *base) {
    struct arena arena = {base, 0};
    struct swg_launch *launch = &program->launch;
    launch->control = carve(&arena, sizeof *launch->control);
    launch->next_control = carve(&arena, sizeof *launch->next_control);
    launch->cursors = carve(&arena, sizeof *launch->cursors);
    launch->next_cursors = carve(&arena, sizeof *launch->next_cursors);
    launch->marks = carve(&arena, launch->workers * sizeof *launch->marks);
    const bool has_policy = swg_has_policy(program);
    if (has_policy)
        carve_zeroed_part(&arena, program, capacity);
    program->zeroed_bytes = arena.used;
    if (has_policy)
        carve_payloads(&arena, program);
    if (swg_runs_in_waves(program))
        carve_waves(&arena, program, capacity);
    launch->reports = carve(&arena, swg_report_count(program) * swg_report_cells(program) * sizeof(struct swg_cell));
    return arena.used;
}

static uint32_t default_capacity(swg_program *program, uint64_t free_bytes) {
    enum { BREADTH_FIRST = 4 }; /* waves hold whole levels of a tree, and so get more */
    const uint64_t budget =
        free_bytes / program->runtime->limits.queue_memory_share * (swg_runs_in_waves(program) ? BREADTH_FIRST : 1);
    uint32_t capacity = LARGEST_DEFAULT_CAPACITY;
    while (capacity > SMALLEST_DEFAULT_CAPACITY && lay_out(program, capacity, NULL) > budget)
        capacity /= 2;
    return capacity;
}

swg_status swg_program_allocate(swg_program *program, uint64_t queue_capacity) {
    swg_runtime *runtime = program->runtime;
    uint64_t free_bytes = 0;
    SWG_TRY(swg_runtime_free_bytes(runtime, &free_bytes));
    const uint32_t capacity = queue_capacity ? (uint32_t)queue_capacity : default_capacity(program, free_bytes);
    program->capacity_is_set = queue_capacity != 0 && program->scheduled;
    program->info.queue_capacity = program->scheduled ? capacity : 0;

    program->memory_bytes = lay_out(program, capacity, NULL);
    if (program->memory_bytes > free_bytes)
        return swg_fail(SWG_ERROR_MEMORY,
                        "queues of %u tasks need %zu MB, but %s has %" PRIu64 " MB free; lower queue_capacity",
                        capacity, program->memory_bytes / 1000000, runtime->info.name, free_bytes / 1000000);
    SWG_TRY(runtime->backend->alloc(runtime->device, program->memory_bytes, &program->memory));
    lay_out(program, capacity, program->memory);
    program->needs_zeroing = true;

    program->reports = calloc((swg_report_count(program) + 1) * swg_report_cells(program), sizeof *program->reports);
    if (program->reports == NULL)
        return swg_out_of_memory();
    program->carried = program->reports + swg_report_count(program) * swg_report_cells(program);
    return SWG_OK;
}
