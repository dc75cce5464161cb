#include "runtime/program/needs.h"

#include <math.h>

/* A depth-first walk of a binary tree keeps about a batch for each level. Ranges are few, and signals and
 * continuations leave long before they pile up. */
static uint32_t full_capacity(const struct swg_module *module, uint32_t queue) {
    const struct swg_queue_layout *layout = &module->layout.queues[queue];
    const bool holds_fulfilments = module->layout.join_quads != 0 && queue == module->layout.deque_count - 1;
    uint32_t largest_batch = 1;
    for (size_t i = 0; i < module->procedure_count; i++)
        largest_batch = swg_greatest(largest_batch, module->layout.queues[i].batch);
    if (queue >= module->layout.queue_count)
        return swg_greatest((holds_fulfilments ? 6 : 4) * largest_batch, 32);
    if (queue >= module->procedure_count)
        return 32;
    return layout->continuation ? swg_greatest(5 * layout->batch, 64) : swg_greatest(16 * layout->batch, 256);
}

static uint32_t full_bytes(const struct swg_module *module, uint32_t queue) {
    return full_capacity(module, queue) * (uint32_t)swg_slot_bytes(module, queue);
}

static void limit_bytes(struct swg_needs *needs, const struct swg_module *module, uint32_t queue, uint32_t bytes) {
    needs->liked[queue] = swg_least(needs->liked[queue], bytes / (uint32_t)swg_slot_bytes(module, queue));
}

/* The least power of two that is so large a part of `whole`, or else the whole. */
static uint32_t part_of(uint32_t whole, double part) {
    uint32_t rounded = 1;
    while (rounded < whole * fmin(part, 1))
        rounded *= 2;
    return swg_least(rounded, whole);
}

struct swg_needs swg_needs_in_full(const struct swg_module *module) {
    struct swg_needs needs = {.scratch_loans = module->layout.scratch.most_loans};
    for (uint32_t queue = 0; queue < module->layout.deque_count; queue++) {
        needs.liked[queue] = full_capacity(module, queue);
        needs.least[queue] = 1;
    }
    return needs;
}

struct swg_needs swg_needs_guessed(const struct swg_module *module) {
    enum { MODEST_BYTES = 8 << 10 };
    uint32_t smallest = UINT32_MAX;
    for (uint32_t queue = 0; queue < module->procedure_count; queue++)
        smallest = swg_least(smallest, full_bytes(module, queue));
    struct swg_needs needs = swg_needs_in_full(module);
    for (uint32_t queue = 0; queue < module->layout.deque_count; queue++)
        limit_bytes(&needs, module, queue, 2 * swg_greatest(smallest, MODEST_BYTES));
    return needs;
}

/* A deque costs a trip to global memory whenever it runs over or dry. Those trips are fewest if each deque's share
 * goes with the square root of its use for each byte. */
struct swg_needs swg_needs_measured(const struct swg_module *module, const double tasks[SWG_MAX_QUEUES]) {
    enum { SMALL_BYTES = 1 << 10, WORKERS_EACH = 16 };
    const struct swg_layout *layout = &module->layout;
    const double workers = (double)WORKERS_EACH * module->runtime->info.multiprocessors;
    double use[SWG_MAX_PROCEDURES];
    double queued[SWG_MAX_PROCEDURES];
    double most_use = 0;
    double most_batches = 1;
    for (uint32_t i = 0; i < module->procedure_count; i++) {
        const struct swg_queue_layout *queue = &layout->queues[i];
        const double batches = tasks[i] / queue->batch;
        queued[i] = tasks[i] - (queue->range_queue != 0 ? fmin(tasks[queue->range_queue], tasks[i]) : 0);
        use[i] = queued[i] / queue->batch / full_bytes(module, i);
        most_use = fmax(most_use, batches / full_bytes(module, i));
        most_batches = fmax(most_batches, batches);
    }

    struct swg_needs needs = swg_needs_in_full(module);
    for (uint32_t i = 0; i < module->procedure_count; i++) {
        const uint32_t small = SMALL_BYTES / (uint32_t)swg_slot_bytes(module, i);
        const uint32_t batch = layout->queues[i].batch;
        const uint32_t share = part_of(needs.liked[i], most_use > 0 ? sqrt(use[i] / most_use) : 1);
        /* Tasks may be few and yet take most of the time, so there is room for as full a batch as they could make. */
        needs.least[i] = part_of(batch, queued[i] / workers / batch);
        needs.liked[i] = swg_least(needs.liked[i], swg_greatest(swg_greatest(share, small), needs.least[i]));
    }
    for (uint32_t queue = module->procedure_count; queue < layout->deque_count; queue++)
        if (tasks[layout->queues[queue].procedure] < workers)
            limit_bytes(&needs, module, queue, queue < layout->queue_count ? SMALL_BYTES : 4 * SMALL_BYTES);
    const uint32_t borrower = layout->scratch.procedure;
    needs.scratch_loans =
        part_of(needs.scratch_loans, sqrt(tasks[borrower] / layout->queues[borrower].batch / most_batches));
    return needs;
}
