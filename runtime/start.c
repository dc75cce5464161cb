/* Putting a run on a stream: a new one, one behind others, one for a CUDA graph to replay, or the rest of a paused one.
 * run.c has the states. */
#include <string.h>

#include "common/os/clock.h"
#include "runtime/base/nvtx.h"
#include "runtime/base/sized.h"
#include "runtime/run.h"

enum { CUDA_STREAM_PER_THREAD = 2 };

static const double default_timeout_seconds = 60;

enum manner { ALONE, QUEUED, CAPTURED };

static swg_status read_config(const swg_program *program, const swg_run_config *config, bool resumes,
                              swg_run_config *settings, bool *is_captured) {
    SWG_TRY(swg_program_check_process(program));
    SWG_TRY(swg_sized_read(settings, sizeof *settings, config));
    if (!(settings->timeout_seconds >= 0))
        return swg_fail(SWG_ERROR_INVALID, "timeout_seconds is %g; it must not be negative", settings->timeout_seconds);
    if (swg_program_is_service(program) && (uintptr_t)settings->stream == CUDA_STREAM_PER_THREAD)
        return swg_fail(SWG_ERROR_INVALID, "a service cannot run on cudaStreamPerThread; create a stream for it");
    SWG_TRY(swg_pauses_check(&program->pauses, settings, resumes, swg_program_is_service(program)));
    const swg_runtime *runtime = program->module.runtime;
    return runtime->backend->is_captured(runtime->device, settings->stream, is_captured);
}

static swg_status check_may_queue(const swg_program *program, const swg_run_config *settings) {
    const char *obstacle = swg_program_is_service(program)                           ? "a service"
                           : settings->slice_seconds > 0 || settings->held_mask != 0 ? "a slice or a held procedure"
                           : program->module.mode->waves                             ? "a baseline that runs in waves"
                           : program->activity.tally != NULL                         ? "a trace or SWG_PROFILE_WORKERS"
                                                                                     : NULL;
    if (obstacle != NULL)
        return swg_fail(SWG_ERROR_INVALID, "a run with %s can be neither queued nor captured%s", obstacle,
                        program->run.was_captured ? ", and once one run is captured, all later ones are queued" : "");
    return SWG_OK;
}

static uint32_t count_runnable(const swg_program *program) {
    const struct swg_pauses *pauses = &program->pauses;
    if (pauses->resumes != 0)
        return (uint32_t)swg_reports_queued(&program->reports, ~pauses->held);
    uint32_t count = 0;
    for (uint32_t queue = 0; queue < program->module.layout.queue_count; queue++)
        count += (pauses->held >> queue & 1) == 0 ? swg_initial_tasks_count(&program->initial, queue) : 0;
    return count;
}

static struct swg_launch build_launch(const swg_program *program, const swg_run_config *settings, double timeout,
                                      enum manner manner) {
    /* A busy worker looks at the clock about every 35 microseconds; in a slice more often, so as to overrun by less. */
    enum { WATCH_CYCLES = 1 << 16, SLICE_WATCH_CYCLES = 1 << 15 };
    enum { SHELF_LOTS = 16, LARGEST_LOT = 512 }; /* so a queue's count misses a sixteenth of its capacity at most */
    const struct swg_module *module = &program->module;
    const struct swg_shape *shape = &program->shape;
    const struct swg_queue_memory *memory = &program->memory;
    const struct swg_pauses *pauses = &program->pauses;
    struct swg_launch launch = {
        .control = memory->control,
        .run = memory->run,
        .series = memory->series,
        .record = program->reports.record,
        .host_flags = module->flags,
        .policy_memory = memory->policy_memory,
        .range_boards = memory->range_boards,
        .reports = memory->reports,
        .marks = memory->marks,
        .snapshot = pauses->may_pause ? pauses->snapshot : NULL,
        .channels = program->service.channels,
        .channel_words = program->service.channel_words,
        .is_queued = manner != ALONE,
        .resumes = pauses->resumes,
        .held = pauses->held,
        .watch_cycles = settings->slice_seconds > 0 ? SLICE_WATCH_CYCLES : WATCH_CYCLES,
        .timeout_ns = swg_nanoseconds(timeout),
        .slice_ns = settings->slice_seconds > 0 ? swg_nanoseconds(settings->slice_seconds) + 1 : 0,
        .seed = (uint32_t)((settings->seed * 0x9e3779b97f4a7c15U) >> 32),
        .initial_tasks = count_runnable(program),
        .workers = shape->workers,
        .multiprocessors = (uint32_t)module->runtime->info.multiprocessors,
        .block_reciprocal = INT32_MAX / shape->first_grid.blocks + 1,
        .shared_bytes = shape->first_grid.shared_bytes,
        .worker_shared_bytes = shape->worker_shared_bytes,
        .scratch_loans = shape->needs.scratch_loans,
        .loans_offset = shape->loans_offset,
        .most_records = memory->pages.most_records,
        .shelf_lot = swg_least(memory->capacity.tasks / shape->workers / SHELF_LOTS, LARGEST_LOT),
        .pages = memory->pages.storage,
        .waves = memory->waves,
        .activity = program->activity.on_device,
        .graph = swg_task_graph_launch(&program->graph)};
    memcpy(launch.args, program->args, sizeof launch.args);
    memcpy(launch.policy_rings, memory->pages.policy_rings, sizeof launch.policy_rings);
    for (uint32_t i = 0; i < module->layout.deque_count; i++) {
        struct swg_queue_launch *queue = &launch.queues[i];
        *queue =
            (struct swg_queue_launch){{0}, memory->pages.rings[i], shape->deque_offsets[i], shape->deque_capacities[i]};
        if (i < module->layout.queue_count)
            queue->initial = swg_initial_tasks_storage(&program->initial, i);
        if ((pauses->held >> i & 1) != 0) /* so all that is spawned goes past the deque, and the policy */
            queue->initial.count = queue->deque_capacity = 0;
    }
    return launch;
}

static swg_status send_kernels(swg_program *program, const swg_run_config *settings, double timeout,
                               enum manner manner) {
    const struct swg_module *module = &program->module;
    const struct swg_pages *pages = &program->memory.pages;
    const struct swg_launch launch = build_launch(program, settings, timeout, manner);
    struct swg_launch_request request = {.launch = &launch,
                                         .grid = program->shape.first_grid,
                                         .stream = settings->stream,
                                         .is_captured = manner == CAPTURED,
                                         .seed = settings->seed};
    if (launch.resumes == 0) {
        request.stale = (struct swg_stretch){launch.pages.base, pages->are_stale ? pages->table_bytes : 0};
        swg_task_graph_emptied(&program->graph, request.emptied);
        (void)swg_initial_tasks_gathered(&program->initial, &request.gathered_bytes);
    }
    const struct swg_backend_ops *backend = module->runtime->backend;
    return swg_program_is_service(program)
               ? swg_watcher_start(&program->service.watcher, backend, module->handle, &request)
               : backend->start(module->handle, &request);
}

/* If this fails, the state is as it was: a paused run can try again, and queued ones go on. */
static swg_status launch(swg_program *program, const swg_run_config *settings, enum manner manner) {
    struct swg_host_flags *flags = program->module.flags;
    struct swg_run *run = &program->run;
    const bool serves = swg_program_is_service(program);
    const double own_seconds = settings->timeout_seconds > 0 ? settings->timeout_seconds : default_timeout_seconds;
    const double timeout = serves && settings->timeout_seconds == 0 ? INFINITY : own_seconds;
    const bool has_company = run->state == SWG_RUN_GOING || run->was_captured;
    if (!has_company) {
        SWG_TRY(swg_activity_prepare(&program->activity, program->shape.workers, program->pauses.resumes));
        __atomic_store_n(&flags->started, 0, __ATOMIC_RELAXED);
        __atomic_store_n(&flags->close, 0, __ATOMIC_RELAXED);
        flags->full_outlet = flags->deadlocked = 0;
        memset(flags->orders, 0, sizeof flags->orders);
    }
    const double began = swg_clock_seconds();
    SWG_TRY(send_kernels(program, settings, timeout, manner));
    program->memory.pages.are_stale = false;
    run->timeout_seconds = has_company ? fmax(run->timeout_seconds, own_seconds) : own_seconds;
    if (manner != ALONE)
        swg_initial_tasks_keep(&program->initial, manner == CAPTURED);
    if (manner == CAPTURED)
        return SWG_OK;
    if (run->state != SWG_RUN_GOING)
        swg_program_begin_going(program, manner == QUEUED);
    run->deadline = began + fmax(timeout, run->timeout_seconds);
    swg_service_set_open(&program->service, serves);
    return SWG_OK;
}

/* A snapshot has the size of the shape that it was made for, and to free it could wait for other work on the device. */
static swg_status adapt_shape(swg_program *program) {
    bool has_other_workers = false;
    if (program->pauses.snapshot == NULL)
        SWG_TRY(swg_shape_adapt(&program->shape, &has_other_workers));
    program->memory.needs_zeroing |= has_other_workers; /* a policy lays out its memory by their number */
    return SWG_OK;
}

static swg_status upload(swg_program *program, const swg_run_config *settings) {
    swg_task_graph_begin_run(&program->graph, settings->held_mask != 0);
    const uint64_t uploading = swg_nvtx_begin("swingle: upload");
    const swg_status status = swg_initial_tasks_upload(&program->initial);
    swg_nvtx_end(uploading);
    return status;
}

/* No kernel of the program is there, and no replay can come. */
static swg_status prepare_first_run(swg_program *program, const swg_run_config *settings) {
    __atomic_store_n(&program->module.flags->stop, 0, __ATOMIC_RELAXED);
    SWG_TRY(adapt_shape(program));
    SWG_TRY(swg_pauses_prepare(&program->pauses, settings, false));
    swg_reports_begin_run(&program->reports, &program->initial);
    if (swg_program_is_service(program))
        swg_service_begin_run(&program->service);
    return swg_queue_memory_begin_run(&program->memory);
}

static swg_status prepare_and_launch(swg_program *program, const swg_run_config *settings, enum manner manner) {
    struct swg_run *run = &program->run;
    SWG_TRY(upload(program, settings));
    if (run->state == SWG_RUN_IDLE)
        SWG_TRY(run->was_captured ? swg_program_ready_for_replays(program) : prepare_first_run(program, settings));
    if (manner == CAPTURED && !run->was_captured) {
        SWG_TRY(swg_queue_memory_prepare_replays(&program->memory));
        run->was_captured = true;
    }
    return launch(program, settings, manner);
}

static swg_status add_run(swg_program *program, const swg_run_config *config, enum manner manner) {
    swg_run_config settings;
    bool is_captured = false;
    SWG_TRY(read_config(program, config, false, &settings, &is_captured));
    manner = is_captured ? CAPTURED : program->run.was_captured ? QUEUED : manner;
    if (manner != ALONE)
        SWG_TRY(check_may_queue(program, &settings));
    SWG_TRY(manner == ALONE ? swg_program_check_idle(program) : swg_program_check_idle_or_queued(program));
    return swg_program_settle_loans(program, prepare_and_launch(program, &settings, manner));
}

swg_status swg_program_start(swg_program *program, const swg_run_config *config) {
    SWG_REQUIRE(program);
    return add_run(program, config, ALONE);
}

swg_status swg_program_enqueue(swg_program *program, const swg_run_config *config) {
    SWG_REQUIRE(program);
    return add_run(program, config, QUEUED);
}

swg_status swg_program_resume(swg_program *program, const swg_run_config *config) {
    SWG_REQUIRE(program);
    if (program->run.state != SWG_RUN_PAUSED)
        return swg_fail(SWG_ERROR_INVALID, "the program has no paused run");
    swg_run_config settings;
    bool is_captured = false;
    SWG_TRY(read_config(program, config, true, &settings, &is_captured));
    if (is_captured)
        return swg_fail(SWG_ERROR_INVALID, "a paused run cannot go on in a stream that is being captured");
    /* A slice that ended as its deadline passed has left the stop flag raised. Only a cancel still counts. */
    if (__atomic_and_fetch(&program->module.flags->stop, SWG_STOP_BY_CANCEL, __ATOMIC_RELAXED) != 0) {
        program->run.state = SWG_RUN_IDLE;
        return swg_program_settle_loans(program, swg_fail(SWG_ERROR_CANCELLED, "the run was cancelled"));
    }
    SWG_TRY(swg_pauses_prepare(&program->pauses, &settings, true));
    return swg_program_settle_loans(program, launch(program, &settings, ALONE));
}
