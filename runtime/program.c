/* Creating and destroying a program. */
#include "runtime/program.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/base/error.h"
#include "runtime/base/nvtx.h"
#include "runtime/base/sized.h"
#include "runtime/program/waves.h"

static swg_status load(swg_program *program, const swg_program_config *config) {
    const swg_runtime *runtime = program->runtime;
    struct swg_binary binary;
    swg_status status;
    SWG_PHASE("swingle: compile", status,
              swg_binary_obtain(config, runtime->backend->compiler, runtime->info.architecture, &binary));
    if (status == SWG_OK)
        SWG_PHASE("swingle: load", status,
                  runtime->backend->load(runtime->device, &binary, &program->module, &program->launch.host_flags));
    free(binary.image);
    program->layout = binary.layout;
    program->scheduled = binary.scheduled;
    program->info.registers = binary.registers;
    program->info.spill_bytes = binary.spill_bytes;
    program->info.block_threads = binary.layout.block_threads;
    program->info.cached = binary.cached;
    return status;
}

static swg_status build(swg_program *program, const swg_program_config *config) {
    if (config->queue_capacity > SWG_MAX_QUEUE_CAPACITY)
        return swg_fail(SWG_ERROR_INVALID, "queue_capacity may be %d at most", SWG_MAX_QUEUE_CAPACITY);
    SWG_TRY(swg_waves_check_device(program->runtime, config->policy));
    SWG_TRY(load(program, config));
    if (!swg_has_policy(program) && (config->service_capacity != 0 || config->free_multiprocessors != 0))
        return swg_fail(SWG_ERROR_INVALID, "a baseline can neither be a service nor leave multiprocessors free");
    program->procedure_count = config->procedure_count;
    for (size_t i = 0; i < config->procedure_count; i++) {
        program->names[i] = strdup(config->procedures[i]);
        if (program->names[i] == NULL)
            return swg_out_of_memory();
    }
    SWG_TRY(swg_runs_in_waves(program) ? swg_waves_choose_shape(program, config)
                                       : swg_program_choose_shape(program, config));
    SWG_TRY(swg_activity_create(program, config));
    SWG_TRY(swg_program_allocate(program, config->queue_capacity));
    return config->service_capacity != 0 ? swg_service_create(program, config->service_capacity) : SWG_OK;
}

swg_status swg_program_create(swg_runtime *runtime, const swg_program_config *config, swg_program **program) {
    SWG_REQUIRE(program);
    *program = NULL;
    SWG_REQUIRE(runtime);
    SWG_REQUIRE(config);
    swg_program_config settings;
    SWG_TRY(swg_sized_read(&settings, sizeof settings, config));

    swg_program *created = calloc(1, sizeof *created);
    if (created == NULL)
        return swg_out_of_memory();
    created->runtime = runtime;
    created->service.inlet_lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    created->service.outlet_lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    const swg_status status = build(created, &settings);
    if (status == SWG_OK)
        *program = created;
    else
        swg_program_destroy(created);
    return status;
}

void swg_program_destroy(swg_program *program) {
    if (program == NULL)
        return;
    swg_program_stop(program);
    swg_runtime *runtime = program->runtime;
    runtime->kernel_abandoned |= program->run.going;

    swg_program_release_initial_tasks(program);
    swg_service_destroy(program);
    swg_activity_destroy(program);
    swg_runtime_free(runtime, program->snapshot);
    swg_runtime_free(runtime, program->memory);
    if (program->module != NULL && !runtime->kernel_abandoned)
        runtime->backend->unload(program->module);
    for (size_t i = 0; i < program->procedure_count; i++)
        free(program->names[i]);
    free(program->reports);
    free(program);
}

swg_status swg_program_check_procedure(const swg_program *program, size_t procedure) {
    SWG_REQUIRE(program);
    if (procedure >= program->procedure_count)
        return swg_fail(SWG_ERROR_INVALID, "there is no procedure %zu: the program has %zu, counted from 0", procedure,
                        program->procedure_count);
    return SWG_OK;
}

swg_status swg_program_check_size(const swg_program *program, size_t procedure, const char *what, size_t given,
                                  size_t wanted) {
    if (given != wanted)
        return swg_fail(SWG_ERROR_INVALID, "%s::%s takes %zu bytes, not %zu", program->names[procedure], what, wanted,
                        given);
    return SWG_OK;
}

swg_status swg_program_set_args(swg_program *program, size_t procedure, const void *args, size_t args_bytes) {
    SWG_TRY(swg_program_check_procedure(program, procedure));
    SWG_REQUIRE(args);
    const struct swg_queue_layout *layout = &program->layout.queues[procedure];
    SWG_TRY(swg_program_check_size(program, procedure, "Args", args_bytes, layout->args_bytes));
    memcpy(program->launch.args + layout->args_offset, args, args_bytes);
    return SWG_OK;
}
