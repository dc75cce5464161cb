/* Starting a run and waiting for it. The host keeps the deadline too: a kernel that has not started has no watchdog. */
#include <stdio.h>
#include <string.h>

#include "common/os/clock.h"
#include "runtime/base/error.h"
#include "runtime/base/nvtx.h"
#include "runtime/base/sized.h"
#include "runtime/program.h"

enum { CUDA_STREAM_PER_THREAD = 2 };

static const double default_timeout_seconds = 60;
static const double stop_grace_seconds = 2; /* for running tasks to end, once the kernel is told to stop */

static void ask_to_stop(swg_program *program) {
    swg_raise_stop(program->launch.host_flags, SWG_STOP_OTHERWISE);
    if (program->run.stop_asked_at == 0)
        program->run.stop_asked_at = swg_clock_seconds();
}

void swg_program_cancel(swg_program *program) {
    if (program != NULL)
        swg_raise_stop(program->launch.host_flags, SWG_STOP_BY_CANCEL);
}

static swg_status poll_kernel(swg_program *program) {
    const swg_status status = swg_is_service(program)
                                  ? swg_watcher_poll(&program->service.watcher, &program->info.seconds)
                                  : program->runtime->backend->poll(program->module, &program->info.seconds);
    program->run.going = status == SWG_PENDING;
    if (!program->run.going) {
        swg_service_set_open(program, false);
        swg_phase_end(program->run.phase);
    }
    return status;
}

swg_status swg_program_check_idle(swg_program *program) {
    if (program->run.going && program->run.overdue)
        (void)poll_kernel(program);
    if (program->run.going)
        return swg_fail(SWG_ERROR_INVALID, "the program's last run has not ended; wait for it first");
    if (program->run.paused && !swg_is_cancelled(program))
        return swg_fail(SWG_ERROR_INVALID, "the program's last run is paused; resume or cancel it first");
    program->run.paused = false;
    return SWG_OK;
}

static swg_status read_config(const swg_program *program, const swg_run_config *config, bool resumes,
                              swg_run_config *settings) {
    SWG_TRY(swg_sized_read(settings, sizeof *settings, config));
    if (!(settings->timeout_seconds >= 0))
        return swg_fail(SWG_ERROR_INVALID, "timeout_seconds is %g; it must not be negative", settings->timeout_seconds);
    if (swg_is_service(program) && (uintptr_t)settings->stream == CUDA_STREAM_PER_THREAD)
        return swg_fail(SWG_ERROR_INVALID, "a service cannot run on cudaStreamPerThread; create a stream for it");
    return swg_pauses_check(program, settings, resumes);
}

static void swap_controls(struct swg_launch *launch) {
    struct swg_control *const used = launch->control;
    launch->control = launch->next_control;
    launch->next_control = used;
}

static swg_status launch_kernel(swg_program *program, const swg_run_config *settings) {
    struct swg_launch *launch = &program->launch;
    struct swg_run *run = &program->run;
    const bool serves = swg_is_service(program);
    run->timeout_seconds = settings->timeout_seconds > 0 ? settings->timeout_seconds : default_timeout_seconds;
    const double timeout = serves && settings->timeout_seconds == 0 ? INFINITY : run->timeout_seconds;

    SWG_TRY(swg_activity_prepare(program, launch->resumes != 0));
    swap_controls(launch);
    __atomic_store_n(&launch->host_flags->started, 0, __ATOMIC_RELAXED);
    __atomic_store_n(&launch->host_flags->close, 0, __ATOMIC_RELAXED);
    memset(launch->host_flags->orders, 0, sizeof launch->host_flags->orders);
    launch->timeout_ns = swg_nanoseconds(timeout);
    launch->seed = (uint32_t)((settings->seed * 0x9e3779b97f4a7c15U) >> 32);
    const struct swg_launch_request request = {.launch = launch,
                                               .blocks = swg_kernel_blocks(program),
                                               .block_threads = program->layout.block_threads,
                                               .shared_bytes =
                                                   swg_runs_in_waves(program) ? 0 : program->info.shared_bytes,
                                               .resident = swg_has_policy(program),
                                               .stream = settings->stream,
                                               .seed = settings->seed};
    run->deadline = swg_clock_seconds() + timeout;
    run->phase = swg_phase_begin("swingle: run");
    const struct swg_backend_ops *backend = program->runtime->backend;
    const swg_status status = serves ? swg_watcher_start(&program->service.watcher, backend, program->module, &request)
                                     : backend->start(program->module, &request);
    if (status != SWG_OK) {
        swg_phase_end(run->phase);
        swap_controls(launch); /* so that a paused run can try again */
        return status;
    }
    run->paused = false;
    run->going = true;
    run->overdue = false;
    run->stop_asked_at = 0;
    swg_service_set_open(program, serves);
    return SWG_OK;
}

swg_status swg_program_start(swg_program *program, const swg_run_config *config) {
    SWG_REQUIRE(program);
    swg_run_config settings;
    SWG_TRY(read_config(program, config, false, &settings));
    SWG_TRY(swg_program_check_idle(program));
    __atomic_store_n(&program->launch.host_flags->stop, 0, __ATOMIC_RELAXED);

    const swg_runtime *runtime = program->runtime;
    swg_status uploaded;
    SWG_PHASE("swingle: upload", uploaded, swg_program_upload_initial_tasks(program));
    SWG_TRY(uploaded);
    SWG_TRY(swg_pauses_prepare(program, &settings, false));
    if (program->needs_zeroing)
        SWG_TRY(runtime->backend->zero(runtime->device, program->memory, program->zeroed_bytes));
    program->needs_zeroing = true; /* until the run is known to have finished */
    if (swg_is_service(program))
        swg_service_reset(program);

    struct swg_cursors *const used = program->launch.cursors;
    program->launch.cursors = program->launch.next_cursors;
    program->launch.next_cursors = used;
    return launch_kernel(program, &settings);
}

swg_status swg_program_resume(swg_program *program, const swg_run_config *config) {
    SWG_REQUIRE(program);
    if (!program->run.paused)
        return swg_fail(SWG_ERROR_INVALID, "the program has no paused run");
    swg_run_config settings;
    SWG_TRY(read_config(program, config, true, &settings));
    /* A slice that ended as its deadline passed has left the stop flag raised. Only a cancel still counts. */
    if (__atomic_and_fetch(&program->launch.host_flags->stop, SWG_STOP_BY_CANCEL, __ATOMIC_RELAXED) != 0) {
        program->run.paused = false;
        return swg_fail(SWG_ERROR_CANCELLED, "the run was cancelled");
    }
    SWG_TRY(swg_pauses_prepare(program, &settings, true));
    return launch_kernel(program, &settings);
}

/* SWG_PENDING if `seconds` pass first, or the run becomes overdue. */
static swg_status await_kernel(swg_program *program, double seconds) {
    struct swg_run *run = &program->run;
    const double start = swg_clock_seconds();
    for (;;) {
        const swg_status status = poll_kernel(program);
        if (status != SWG_PENDING)
            return status;
        const double now = swg_clock_seconds();
        if (isinf(run->deadline) && __atomic_load_n(&program->launch.host_flags->close, __ATOMIC_RELAXED) != 0)
            run->deadline = now + run->timeout_seconds;
        if (now >= run->deadline || swg_is_cancelled(program))
            ask_to_stop(program);
        run->overdue = run->stop_asked_at != 0 && now >= run->stop_asked_at + stop_grace_seconds;
        if (run->overdue || (seconds >= 0 && now >= start + seconds))
            return SWG_PENDING;
        swg_pause_after(now - start);
    }
}

static swg_status explain_overdue(swg_program *program) {
    char cause[64] = "was cancelled";
    if (!swg_is_cancelled(program))
        (void)snprintf(cause, sizeof cause, "timed out after %g s", program->run.timeout_seconds);
    if (__atomic_load_n(&program->launch.host_flags->started, __ATOMIC_RELAXED) == 0)
        return swg_fail(swg_is_cancelled(program) ? SWG_ERROR_CANCELLED : SWG_ERROR_TIMEOUT,
                        "the run %s before its kernel could start: other work holds the stream or the device", cause);
    swg_set_error("the run %s, and %g s later %s had still not returned; it cannot be stopped, so shorten it or raise "
                  "timeout_seconds",
                  cause, stop_grace_seconds, program->scheduled ? "a task" : "the grid baseline");
    return swg_program_add_census(program, SWG_ERROR_FATAL, false);
}

swg_status swg_program_wait(swg_program *program, double seconds) {
    SWG_REQUIRE(program);
    if (!program->run.going)
        return swg_fail(SWG_ERROR_INVALID, "the program has no run to wait for");
    const swg_status status = await_kernel(program, seconds);
    if (status == SWG_ERROR_TIMEOUT || status == SWG_ERROR_CANCELLED) /* the CPU back end has dropped a task */
        return swg_program_add_census(program, status, false);
    if (status != SWG_PENDING)
        return status == SWG_OK ? swg_program_collect(program) : status;
    if (!program->run.overdue)
        return swg_fail(SWG_PENDING, "the run is still going");
    return explain_overdue(program);
}

void swg_program_stop(swg_program *program) {
    if (!program->run.going)
        return;
    ask_to_stop(program);
    (void)await_kernel(program, SWG_WAIT_FOREVER);
    swg_watcher_stop(&program->service.watcher);
}
