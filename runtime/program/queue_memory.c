#include "runtime/program/queue_memory.h"

#include <inttypes.h>

#include "runtime/base/error.h"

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

static uint32_t policy_ring_count(const struct swg_queue_memory *memory, uint32_t queue) {
    const uint32_t rings = memory->module->layout.queues[queue].policy_rings;
    return rings == SWG_RING_PER_WORKER ? memory->shape->most_workers : rings;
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

static void carve_zeroed_part(struct arena *arena, struct swg_queue_memory *memory, uint32_t capacity) {
    const struct swg_module *module = memory->module;
    memory->policy_memory = carve(arena, (size_t)module->layout.policy_bytes_per_worker * memory->shape->most_workers);
    const size_t boards = module->layout.queue_count - module->procedure_count;
    memory->range_boards = carve(arena, boards * (SWG_RANGE_PLACES + 1) * sizeof *memory->range_boards);
    for (uint32_t queue = 0; queue < module->layout.queue_count; queue++)
        carve_tickets(arena, &memory->rings[queue], 1,
                      queue < module->procedure_count ? capacity : side_capacity(capacity));
    for (uint32_t queue = 0; queue < module->procedure_count; queue++) {
        const uint32_t rings = policy_ring_count(memory, queue);
        carve_tickets(arena, &memory->policy_rings[queue], rings, policy_ring_capacity(capacity, rings));
    }
    for (uint32_t queue = 0; queue < module->layout.deque_count; queue++)
        carve_links(arena, &memory->overflows[queue], side_capacity(capacity));
    /* Records that workers keep at hand do not count against the capacity. */
    if (module->layout.join_quads != 0)
        carve_links(arena, &memory->joins, capacity + memory->shape->most_workers * SWG_STASHED_JOINS);
}

static void carve_payloads(struct arena *arena, struct swg_queue_memory *memory) {
    const struct swg_module *module = memory->module;
    for (uint32_t queue = 0; queue < module->layout.deque_count; queue++) {
        struct swg_ring_storage *ring = &memory->rings[queue];
        struct swg_pool_storage *overflow = &memory->overflows[queue];
        if (queue < module->layout.queue_count)
            ring->payloads = carve(arena, (ring->mask + 1UL) * swg_slot_bytes(module, queue));
        overflow->slots = carve(arena, (overflow->mask + 1UL) * swg_slot_bytes(module, queue));
    }
    for (uint32_t queue = 0; queue < module->procedure_count; queue++) {
        struct swg_ring_storage *rings = &memory->policy_rings[queue];
        rings->payloads =
            carve(arena, policy_ring_count(memory, queue) * (rings->mask + 1UL) * swg_slot_bytes(module, queue));
    }
    memory->joins.slots = carve(arena, (memory->joins.mask + 1UL) * module->layout.join_quads * SWG_QUAD_BYTES);
}

/* See struct swg_wave_launch. None of it needs zeroing, since each run prepares it anew. */
static void carve_waves(struct arena *arena, struct swg_queue_memory *memory, uint32_t capacity) {
    const struct swg_module *module = memory->module;
    memory->wave_state = carve(arena, sizeof *memory->wave_state);
    for (uint32_t queue = 0; queue < module->layout.queue_count; queue++) {
        struct swg_ring_storage *ring = &memory->rings[queue];
        ring->capacity = queue < module->procedure_count ? capacity : side_capacity(capacity);
        ring->payloads = carve(arena, 2UL * ring->capacity * swg_slot_bytes(module, queue));
    }
    if (module->layout.join_quads != 0) {
        /* A wave may free a record again before all that it took from the ring have been read; hence twice the room. */
        carve_links(arena, &memory->joins, 2 * capacity);
        memory->joins.capacity = capacity;
        memory->joins.slots = carve(arena, (size_t)capacity * module->layout.join_quads * SWG_QUAD_BYTES);
    }
}

static size_t lay_out(struct swg_queue_memory *memory, uint32_t capacity, void *base) {
    const struct swg_mode *mode = memory->module->mode;
    struct arena arena = {base, 0};
    for (size_t i = 0; i < 2; i++)
        memory->controls[i] = carve(&arena, sizeof(struct swg_control));
    for (size_t i = 0; i < 2; i++)
        memory->cursors[i] = carve(&arena, sizeof(struct swg_cursors));
    memory->marks = carve(&arena, memory->shape->most_workers * sizeof *memory->marks);
    if (mode->is_resident)
        carve_zeroed_part(&arena, memory, capacity);
    memory->zeroed_bytes = arena.used;
    if (mode->is_resident)
        carve_payloads(&arena, memory);
    if (mode->waves)
        carve_waves(&arena, memory, capacity);
    memory->reports =
        carve(&arena, swg_most_reports(memory->shape) * swg_report_cells(memory->module) * sizeof(struct swg_cell));
    return arena.used;
}

static uint32_t default_capacity(struct swg_queue_memory *memory, uint64_t free_bytes) {
    const struct swg_module *module = memory->module;
    const uint64_t budget = free_bytes / module->runtime->limits.queue_memory_share * module->mode->memory_factor;
    uint32_t capacity = LARGEST_DEFAULT_CAPACITY;
    while (capacity > SMALLEST_DEFAULT_CAPACITY && lay_out(memory, capacity, NULL) > budget)
        capacity /= 2;
    return capacity;
}

swg_status swg_queue_memory_create(struct swg_queue_memory *memory, uint32_t capacity) {
    swg_runtime *runtime = memory->module->runtime;
    swg_runtime_info device;
    SWG_TRY(runtime->backend->describe(runtime->device, &device));
    memory->capacity_is_set = capacity != 0 && memory->module->mode->has_queues;
    capacity = capacity ? capacity : default_capacity(memory, device.free_bytes);
    memory->capacity = memory->module->mode->has_queues ? capacity : 0;

    memory->bytes = lay_out(memory, capacity, NULL);
    if (memory->bytes > device.free_bytes)
        return swg_fail(SWG_ERROR_MEMORY,
                        "queues of %u tasks need %zu MB, but %s has %" PRIu64 " MB free; lower queue_capacity",
                        capacity, memory->bytes / 1000000, device.name, device.free_bytes / 1000000);
    SWG_TRY(runtime->backend->alloc(runtime->device, memory->bytes, &memory->base));
    lay_out(memory, capacity, memory->base);
    memory->needs_zeroing = true;
    return SWG_OK;
}

swg_status swg_queue_memory_begin_run(struct swg_queue_memory *memory) {
    if (memory->needs_zeroing)
        SWG_TRY(swg_runtime_zero(memory->module->runtime, memory->base, memory->zeroed_bytes));
    memory->needs_zeroing = true; /* until the run is known to have finished */
    memory->current_cursors = !memory->current_cursors;
    return SWG_OK;
}
