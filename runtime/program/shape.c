/* How many blocks a program runs, and how its deques share the shared memory that is left. */
#include "runtime/base/error.h"
#include "runtime/program.h"

enum {
    FULL_SCALE = 64,              /* deques shrink together, in 64ths of the size they would like */
    LATENCY_HIDING_THREADS = 512, /* on one multiprocessor */
    GRID_WAVES = 4 /* the baseline's blocks per resident one, which lets the hardware even out the load */
};

static uint32_t least(uint32_t a, uint32_t b) { return a < b ? a : b; }
static uint32_t greatest(uint32_t a, uint32_t b) { return a > b ? a : b; }

static uint32_t largest_batch(const swg_program *program) {
    uint32_t batch = 1;
    for (size_t i = 0; i < program->procedure_count; i++)
        batch = greatest(batch, program->layout.queues[i].batch);
    return batch;
}

/* A depth-first walk of a binary tree keeps about a batch for each level. Ranges are few, and signals and
 * continuations leave long before they pile up. */
static uint32_t liked_capacity(const swg_program *program, uint32_t queue) {
    const struct swg_queue_layout *layout = &program->layout.queues[queue];
    const bool holds_fulfilments = program->layout.join_quads != 0 && queue == program->layout.deque_count - 1;
    if (queue >= program->layout.queue_count)
        return greatest((holds_fulfilments ? 6 : 4) * largest_batch(program), 32);
    if (queue >= program->procedure_count)
        return 32;
    return layout->continuation ? greatest(5 * layout->batch, 64) : greatest(16 * layout->batch, 256);
}

/* Lays out the deques at this scale, and returns the block's shared memory. Scale 0 is one task each. */
static size_t lay_out(swg_program *program, uint32_t fixed_capacity, uint32_t scale) {
    const struct swg_layout *layout = &program->layout;
    size_t offset = layout->worker_shared_bytes;
    for (uint32_t queue = 0; queue < layout->deque_count; queue++) {
        struct swg_queue_launch *launch = &program->launch.queues[queue];
        launch->deque_offset = (uint32_t)offset;
        launch->deque_capacity =
            fixed_capacity ? fixed_capacity : greatest(liked_capacity(program, queue) * scale / FULL_SCALE, 1);
        offset += launch->deque_capacity * swg_slot_bytes(program, queue);
    }
    program->launch.worker_shared_bytes = (uint32_t)offset;
    return layout->block_shared_bytes + (program->scheduled ? layout->block_workers * offset : 0);
}

static swg_status resident_at(swg_program *program, uint32_t fixed_capacity, uint32_t scale, uint32_t *blocks) {
    const size_t bytes = lay_out(program, fixed_capacity, scale);
    program->info.shared_bytes = (uint32_t)bytes;
    return program->runtime->backend->resident_blocks(program->module, program->layout.block_threads, bytes, blocks);
}

static swg_status refuse_block(swg_program *program, const swg_program_config *config) {
    const swg_runtime *runtime = program->runtime;
    uint32_t limit = 0; /* found bit by bit */
    for (uint32_t bit = 1U << 20; bit != 0; bit /= 2) {
        uint32_t blocks = 0;
        SWG_TRY(
            runtime->backend->resident_blocks(program->module, program->layout.block_threads, limit | bit, &blocks));
        limit |= blocks != 0 ? bit : 0;
    }
    return swg_fail(SWG_ERROR_INVALID,
                    "a block of %u threads with %zu bytes of shared memory does not fit %s, where the limit is %u; "
                    "use less scratch memory, of which each running task has its own%s",
                    program->layout.block_threads, lay_out(program, config->deque_capacity, 0), runtime->info.name,
                    limit, config->deque_capacity ? " or a lower deque_capacity" : "");
}

static swg_status choose_blocks(swg_program *program, const swg_program_config *config) {
    const swg_runtime *runtime = program->runtime;
    const uint32_t multiprocessors = (uint32_t)runtime->info.multiprocessors;
    uint32_t most = 0;
    SWG_TRY(resident_at(program, config->deque_capacity, 0, &most));
    if (most == 0)
        return refuse_block(program, config);
    most *= program->scheduled ? 1 : GRID_WAVES;
    if (config->blocks > most * multiprocessors)
        return swg_fail(SWG_ERROR_INVALID, "blocks is %u, but this program can have %u at most on %s", config->blocks,
                        most * multiprocessors, runtime->info.name);

    /* Small deques spill and leave lanes empty. They shrink to a quarter for the sake of a few warps more, but once
     * there are enough to hide latency, only to three quarters. */
    uint32_t roomy = 0;
    uint32_t ample = 0;
    SWG_TRY(resident_at(program, config->deque_capacity, FULL_SCALE / 4, &roomy));
    SWG_TRY(resident_at(program, config->deque_capacity, FULL_SCALE * 3 / 4, &ample));
    const uint32_t needed = least(roomy, LATENCY_HIDING_THREADS / program->layout.block_threads);
    const uint32_t enough = runtime->limits.default_workers / program->layout.block_workers;
    const uint32_t each = greatest(least(greatest(ample, needed), enough), 1);
    program->info.blocks = config->blocks
                               ? config->blocks
                               : multiprocessors * (program->scheduled ? each : greatest(roomy, 1) * GRID_WAVES);
    return SWG_OK;
}

static swg_status leave_multiprocessors(swg_program *program, const swg_program_config *config) {
    const swg_runtime_info *device = &program->runtime->info;
    if (config->free_multiprocessors >= (uint32_t)device->multiprocessors)
        return swg_fail(SWG_ERROR_INVALID, "free_multiprocessors is %u, but %s has only %d",
                        config->free_multiprocessors, device->name, device->multiprocessors);
    program->info.blocks =
        least(program->info.blocks, (uint32_t)device->multiprocessors - config->free_multiprocessors);
    return SWG_OK;
}

/* Fewer blocks alone would leave no multiprocessor free, unless no two of them fit on one. */
static swg_status pad_to_one_block(swg_program *program, uint32_t *resident) {
    enum { STEP_BYTES = 4096 };
    while (*resident > 1) {
        program->info.shared_bytes += STEP_BYTES;
        SWG_TRY(program->runtime->backend->resident_blocks(program->module, program->layout.block_threads,
                                                           program->info.shared_bytes, resident));
    }
    return SWG_OK;
}

swg_status swg_program_choose_shape(swg_program *program, const swg_program_config *config) {
    SWG_TRY(choose_blocks(program, config));
    if (config->free_multiprocessors != 0)
        SWG_TRY(leave_multiprocessors(program, config));
    const swg_runtime *runtime = program->runtime;
    const uint32_t multiprocessors = (uint32_t)runtime->info.multiprocessors;
    const uint32_t each = (program->info.blocks + multiprocessors - 1) / multiprocessors;

    uint32_t resident = 0;
    for (uint32_t scale = FULL_SCALE;; scale--) {
        SWG_TRY(resident_at(program, config->deque_capacity, scale, &resident));
        if (resident >= each || scale == 0 || !program->scheduled)
            break;
    }
    if (config->free_multiprocessors != 0)
        SWG_TRY(pad_to_one_block(program, &resident));
    program->launch.shared_bytes = program->info.shared_bytes;
    const uint32_t running = least(program->info.blocks, resident * multiprocessors);
    program->info.occupancy =
        (double)running * program->layout.block_threads / multiprocessors / runtime->limits.multiprocessor_threads;
    program->launch.workers = program->info.blocks * program->layout.block_workers;
    program->info.workers = program->scheduled ? program->launch.workers : running * program->layout.block_workers;
    program->launch.multiprocessors = multiprocessors;
    return SWG_OK;
}
