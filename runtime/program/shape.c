#include "runtime/program/shape.h"

#include "runtime/base/error.h"

enum {
    FULL_SCALE = 64,             /* deques shrink together, in 64ths of the size they would like */
    LATENCY_HIDING_THREADS = 512 /* on one multiprocessor */
};

static uint32_t least(uint32_t a, uint32_t b) { return a < b ? a : b; }
static uint32_t greatest(uint32_t a, uint32_t b) { return a > b ? a : b; }

static uint32_t largest_batch(const struct swg_module *module) {
    uint32_t batch = 1;
    for (size_t i = 0; i < module->procedure_count; i++)
        batch = greatest(batch, module->layout.queues[i].batch);
    return batch;
}

/* A depth-first walk of a binary tree keeps about a batch for each level. Ranges are few, and signals and
 * continuations leave long before they pile up. */
static uint32_t liked_capacity(const struct swg_module *module, uint32_t queue) {
    const struct swg_queue_layout *layout = &module->layout.queues[queue];
    const bool holds_fulfilments = module->layout.join_quads != 0 && queue == module->layout.deque_count - 1;
    if (queue >= module->layout.queue_count)
        return greatest((holds_fulfilments ? 6 : 4) * largest_batch(module), 32);
    if (queue >= module->procedure_count)
        return 32;
    return layout->continuation ? greatest(5 * layout->batch, 64) : greatest(16 * layout->batch, 256);
}

/* Lays out the deques at this scale, and returns the block's shared memory. Scale 0 is one task each. */
static size_t lay_out(struct swg_shape *shape, uint32_t fixed_capacity, uint32_t scale) {
    const struct swg_layout *layout = &shape->module->layout;
    size_t offset = layout->worker_shared_bytes;
    for (uint32_t queue = 0; queue < layout->deque_count; queue++) {
        const uint32_t capacity =
            fixed_capacity ? fixed_capacity : greatest(liked_capacity(shape->module, queue) * scale / FULL_SCALE, 1);
        shape->deque_offsets[queue] = (uint32_t)offset;
        shape->deque_capacities[queue] = capacity;
        offset += capacity * swg_slot_bytes(shape->module, queue);
    }
    shape->worker_shared_bytes = (uint32_t)offset;
    return layout->block_shared_bytes + (shape->module->mode->is_resident ? layout->block_workers * offset : 0);
}

/* How many blocks with so much shared memory one multiprocessor holds. */
static swg_status resident_with(const struct swg_module *module, size_t shared_bytes, uint32_t *blocks) {
    return module->runtime->backend->resident_blocks(module->handle, SWG_FIRST_KERNEL, module->layout.block_threads,
                                                     shared_bytes, blocks);
}

static swg_status resident_at(struct swg_shape *shape, uint32_t fixed_capacity, uint32_t scale, uint32_t *blocks) {
    const size_t bytes = lay_out(shape, fixed_capacity, scale);
    shape->grid.shared_bytes = (uint32_t)bytes;
    return resident_with(shape->module, bytes, blocks);
}

static swg_status refuse_block(struct swg_shape *shape, const swg_program_config *config) {
    uint32_t limit = 0; /* found bit by bit */
    for (uint32_t bit = 1U << 20; bit != 0; bit /= 2) {
        uint32_t blocks = 0;
        SWG_TRY(resident_with(shape->module, limit | bit, &blocks));
        limit |= blocks != 0 ? bit : 0;
    }
    return swg_fail(SWG_ERROR_INVALID,
                    "a block of %u threads with %zu bytes of shared memory does not fit %s, where the limit is %u; "
                    "use less scratch memory, of which each running task has its own%s",
                    shape->grid.block_threads, lay_out(shape, config->deque_capacity, 0),
                    shape->module->runtime->info.name, limit,
                    config->deque_capacity ? " or a lower deque_capacity" : "");
}

static swg_status choose_blocks(struct swg_shape *shape, const swg_program_config *config) {
    const struct swg_mode *mode = shape->module->mode;
    const swg_runtime *runtime = shape->module->runtime;
    const uint32_t multiprocessors = (uint32_t)runtime->info.multiprocessors;
    uint32_t most = 0;
    SWG_TRY(resident_at(shape, config->deque_capacity, 0, &most));
    if (most == 0)
        return refuse_block(shape, config);
    most *= mode->oversubscription;
    if (config->blocks > most * multiprocessors)
        return swg_fail(SWG_ERROR_INVALID, "blocks is %u, but this program can have %u at most on %s", config->blocks,
                        most * multiprocessors, runtime->info.name);

    /* More blocks mean smaller deques, which spill and leave lanes empty. So deques shrink to a quarter only to reach
     * enough threads to hide latency. For blocks beyond those, they shrink to three quarters at most. */
    uint32_t roomy = 0;
    uint32_t ample = 0;
    SWG_TRY(resident_at(shape, config->deque_capacity, FULL_SCALE / 4, &roomy));
    SWG_TRY(resident_at(shape, config->deque_capacity, FULL_SCALE * 3 / 4, &ample));
    const uint32_t needed = least(roomy, LATENCY_HIDING_THREADS / shape->grid.block_threads);
    const uint32_t enough = runtime->limits.default_workers / shape->module->layout.block_workers;
    const uint32_t each = greatest(least(greatest(ample, needed), enough), 1);
    const uint32_t wanted = (mode->is_resident ? each : greatest(roomy, 1)) * mode->oversubscription;
    shape->grid.blocks = config->blocks ? config->blocks : multiprocessors * wanted;
    return SWG_OK;
}

static swg_status leave_multiprocessors(struct swg_shape *shape, const swg_program_config *config) {
    const swg_runtime_info *device = &shape->module->runtime->info;
    if (config->free_multiprocessors >= (uint32_t)device->multiprocessors)
        return swg_fail(SWG_ERROR_INVALID, "free_multiprocessors is %u, but %s has only %d",
                        config->free_multiprocessors, device->name, device->multiprocessors);
    shape->grid.blocks = least(shape->grid.blocks, (uint32_t)device->multiprocessors - config->free_multiprocessors);
    return SWG_OK;
}

/* Fewer blocks alone would leave no multiprocessor free, unless no two of them fit on one. */
static swg_status pad_to_one_block(struct swg_shape *shape, uint32_t *resident) {
    enum { STEP_BYTES = 4096 };
    while (*resident > 1) {
        shape->grid.shared_bytes += STEP_BYTES;
        SWG_TRY(resident_with(shape->module, shape->grid.shared_bytes, resident));
    }
    return SWG_OK;
}

static void count_workers(struct swg_shape *shape, uint32_t resident, uint32_t block_workers) {
    const swg_runtime *runtime = shape->module->runtime;
    const uint32_t multiprocessors = (uint32_t)runtime->info.multiprocessors;
    const uint32_t running = least(shape->grid.blocks, resident * multiprocessors);
    shape->workers = shape->grid.blocks * block_workers;
    shape->running_workers = running * block_workers;
    shape->occupancy =
        (double)running * shape->grid.block_threads / multiprocessors / runtime->limits.multiprocessor_threads;
}

static swg_status choose_for_one_kernel(struct swg_shape *shape, const swg_program_config *config) {
    const struct swg_module *module = shape->module;
    shape->grid.block_threads = module->layout.block_threads;
    SWG_TRY(choose_blocks(shape, config));
    if (config->free_multiprocessors != 0)
        SWG_TRY(leave_multiprocessors(shape, config));
    const uint32_t multiprocessors = (uint32_t)module->runtime->info.multiprocessors;
    const uint32_t each = (shape->grid.blocks + multiprocessors - 1) / multiprocessors;

    uint32_t resident = 0;
    for (uint32_t scale = FULL_SCALE;; scale--) {
        SWG_TRY(resident_at(shape, config->deque_capacity, scale, &resident));
        if (resident >= each || scale == 0 || !module->mode->is_resident)
            break;
    }
    if (config->free_multiprocessors != 0)
        SWG_TRY(pad_to_one_block(shape, &resident));
    count_workers(shape, resident, module->layout.block_workers);
    shape->first_grid = shape->grid;
    return SWG_OK;
}

static uint32_t wave_blocks(const swg_runtime *runtime, uint32_t each, uint32_t wanted) {
    return wanted ? wanted : least(each, runtime->limits.most_wave_blocks) * (uint32_t)runtime->info.multiprocessors;
}

static swg_status choose_for_waves(struct swg_shape *shape, const swg_program_config *config) {
    enum { MOST_BLOCKS = 1 << 16 };
    const struct swg_module *module = shape->module;
    if (config->blocks > MOST_BLOCKS)
        return swg_fail(SWG_ERROR_INVALID, "blocks is %u, but a wave can have %d at most", config->blocks, MOST_BLOCKS);
    for (uint32_t i = 0; i < module->procedure_count; i++) {
        const uint32_t threads = module->layout.waves.block_threads[i];
        const uint32_t shared_bytes = module->layout.waves.shared_bytes[i];
        uint32_t resident = 0;
        SWG_TRY(module->runtime->backend->resident_blocks(module->handle, (int)i, threads, shared_bytes, &resident));
        if (resident == 0)
            return swg_fail(SWG_ERROR_INVALID,
                            "a block of %s, with %u threads and %u bytes of shared memory, does not fit %s; use less "
                            "scratch memory",
                            module->names[i], threads, shared_bytes, module->runtime->info.name);
        const uint32_t blocks = wave_blocks(module->runtime, resident * module->mode->oversubscription, config->blocks);
        shape->waves.most_blocks[i] = blocks;
        shape->waves.blind_blocks[i] = wave_blocks(module->runtime, resident, config->blocks);
        if (blocks * threads > shape->grid.blocks * shape->grid.block_threads) {
            shape->grid = (struct swg_grid){blocks, threads, shared_bytes};
            count_workers(shape, resident, module->layout.queues[i].width > 32 ? 1 : threads / 32);
        }
    }
    shape->first_grid = (struct swg_grid){SWG_WAVE_REPORT_BLOCKS, module->layout.block_threads, 0};
    return SWG_OK;
}

swg_status swg_shape_choose(struct swg_shape *shape, const swg_program_config *config) {
    return shape->module->mode->waves ? choose_for_waves(shape, config) : choose_for_one_kernel(shape, config);
}
