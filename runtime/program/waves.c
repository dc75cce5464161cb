#include "runtime/program/waves.h"

#include <string.h>

#include "runtime/base/error.h"
#include "runtime/program.h"

static const struct {
    const char *name;
    const char *word; /* in the macros of the device code */
} drivers[] = {[SWG_WAVES_BY_HOST] = {SWG_BASELINE_LAUNCH, "HOST"},
               [SWG_WAVES_BY_GRAPH] = {SWG_BASELINE_GRAPH, "GRAPH"},
               [SWG_WAVES_BY_DEVICE] = {SWG_BASELINE_CDP, "DEVICE"}};

enum swg_wave_driver swg_wave_driver_named(const char *policy) {
    for (enum swg_wave_driver driver = SWG_WAVES_BY_HOST; policy != NULL && driver <= SWG_WAVES_BY_DEVICE; driver++)
        if (strcmp(policy, drivers[driver].name) == 0)
            return driver;
    return SWG_NO_WAVES;
}

swg_status swg_waves_write_kernels(FILE *out, size_t procedure_count, struct swg_unit *unit) {
    const char *word = drivers[unit->wave_driver].word;
    unit->scheduled = true;
    (void)fprintf(out,
                  "#define SWG_SCHEDULED true\n#define SWG_WAVE_DRIVER SWG_WAVES_BY_%s\n#define SWG_DRIVEN_BY_%s\n",
                  word, word);
    (void)fputs("#define SWG_EACH_PROCEDURE(X)", out);
    for (size_t i = 0; i < procedure_count; i++)
        (void)fprintf(out, " X(%zu)", i);
    (void)fputs("\n#include \"runtime/device/baselines/waves.cuh\"\n", out);
    return SWG_OK;
}

swg_status swg_waves_check_device(const swg_runtime *runtime, const char *policy) {
    enum { CONDITIONAL_NODES_SINCE = 12040 };
    const enum swg_wave_driver driver = swg_wave_driver_named(policy);
    if (driver > SWG_WAVES_BY_HOST && runtime->info.backend != SWG_BACKEND_CUDA)
        return swg_fail(SWG_ERROR_UNAVAILABLE, "the %s baseline needs a GPU", policy);
    if (driver == SWG_WAVES_BY_GRAPH && runtime->info.driver_version < CONDITIONAL_NODES_SINCE)
        return swg_fail(SWG_ERROR_UNAVAILABLE, "the graph baseline needs a driver for CUDA 12.4 or later");
    return SWG_OK;
}

static uint32_t blocks_for(const swg_runtime *runtime, uint32_t each) {
    const uint32_t most = runtime->limits.most_wave_blocks;
    return (each < most ? each : most) * (uint32_t)runtime->info.multiprocessors;
}

/* More blocks than are resident let the hardware even out a large wave, but would slow a small one. */
static void choose_blocks(swg_program *program, uint32_t procedure, uint32_t resident, uint32_t wanted) {
    struct swg_wave_launch *waves = &program->launch.waves;
    const uint32_t factor = program->layout.waves.driver == SWG_WAVES_BY_GRAPH ? 1 : 4;
    waves->blind_blocks[procedure] = wanted ? wanted : blocks_for(program->runtime, resident);
    waves->most_blocks[procedure] = wanted ? wanted : blocks_for(program->runtime, factor * resident);
}

/* The program's figures are those of the kernel with the most threads. */
static void describe(swg_program *program, uint32_t procedure, uint32_t resident) {
    const swg_runtime *runtime = program->runtime;
    swg_program_info *info = &program->info;
    const uint32_t blocks = program->launch.waves.most_blocks[procedure];
    const uint32_t threads = program->layout.waves.block_threads[procedure];
    if (blocks * threads <= info->blocks * info->block_threads)
        return;
    const uint32_t multiprocessors = (uint32_t)runtime->info.multiprocessors;
    const uint32_t running = blocks < resident * multiprocessors ? blocks : resident * multiprocessors;
    const uint32_t block_workers = program->layout.queues[procedure].width > 32 ? 1 : threads / 32;
    info->blocks = blocks;
    info->block_threads = threads;
    info->shared_bytes = program->layout.waves.shared_bytes[procedure];
    info->workers = running * block_workers;
    info->occupancy = (double)running * threads / multiprocessors / runtime->limits.multiprocessor_threads;
    program->launch.workers = blocks * block_workers;
}

swg_status swg_waves_choose_shape(swg_program *program, const swg_program_config *config) {
    enum { MOST_BLOCKS = 1 << 16 };
    const swg_runtime *runtime = program->runtime;
    if (config->blocks > MOST_BLOCKS)
        return swg_fail(SWG_ERROR_INVALID, "blocks is %u, but a wave can have %d at most", config->blocks, MOST_BLOCKS);
    for (uint32_t i = 0; i < program->procedure_count; i++) {
        uint32_t resident = 0;
        SWG_TRY(runtime->backend->resident_wave_blocks(program->module, i, &resident));
        if (resident == 0)
            return swg_fail(SWG_ERROR_INVALID,
                            "a block of %s, with %u threads and %u bytes of shared memory, does not fit %s; use less "
                            "scratch memory",
                            program->names[i], program->layout.waves.block_threads[i],
                            program->layout.waves.shared_bytes[i], runtime->info.name);
        choose_blocks(program, i, resident, config->blocks);
        describe(program, i, resident);
    }
    program->launch.multiprocessors = (uint32_t)runtime->info.multiprocessors;
    return SWG_OK;
}
