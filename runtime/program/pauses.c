/* Runs that end before their tasks do: time slices, and phases that hold some procedures back. */
#include <string.h>

#include "common/os/clock.h"
#include "runtime/base/error.h"
#include "runtime/program.h"

/* A busy worker keeps watch about every 35 microseconds; in a slice more often, so as to overrun by less. */
enum { WATCH_CYCLES = 1 << 16, SLICE_WATCH_CYCLES = 1 << 15 };

static uint32_t queues_of(const swg_program *program, uint32_t procedures) {
    uint32_t queues = 0;
    for (uint32_t queue = 0; queue < program->layout.queue_count; queue++)
        queues |= (procedures >> program->layout.queues[queue].procedure & 1) << queue;
    return queues;
}

static uint64_t queued_among(const swg_program *program, uint32_t queues) {
    uint64_t queued = 0;
    for (uint32_t queue = 0; queue < program->layout.queue_count; queue++)
        queued += (queues >> queue & 1) != 0 ? swg_program_queued(program, queue) : 0;
    return queued;
}

swg_status swg_pauses_check(const swg_program *program, const swg_run_config *config, bool resumes) {
    if (!(config->slice_seconds >= 0))
        return swg_fail(SWG_ERROR_INVALID, "slice_seconds is %g; it must not be negative", config->slice_seconds);
    if (config->held_mask >> program->procedure_count != 0)
        return swg_fail(SWG_ERROR_INVALID, "held_mask is 0x%x, but the program has %zu procedures", config->held_mask,
                        program->procedure_count);
    if ((config->slice_seconds > 0 || config->held_mask != 0) && (!swg_has_policy(program) || swg_is_service(program)))
        return swg_fail(SWG_ERROR_INVALID, "a %s has no slices and holds no procedure back",
                        swg_has_policy(program) ? "service" : "baseline");
    /* Such tasks lie wherever the policy put them. */
    if (resumes && queued_among(program, queues_of(program, config->held_mask) & ~program->launch.held) != 0)
        return swg_fail(SWG_ERROR_INVALID,
                        "a procedure that a slice left with tasks cannot be held until they have run");
    return SWG_OK;
}

swg_status swg_pauses_prepare(swg_program *program, const swg_run_config *config, bool resumes) {
    struct swg_launch *launch = &program->launch;
    const bool may_pause = resumes || config->slice_seconds > 0 || config->held_mask != 0;
    if (may_pause && program->snapshot == NULL)
        SWG_TRY(program->runtime->backend->alloc(program->runtime->device, swg_snapshot_bytes(program),
                                                 &program->snapshot));

    const size_t report_bytes = swg_report_cells(program) * sizeof *program->reports;
    if (resumes)
        memcpy(program->carried, program->reports, report_bytes);
    else
        memset(program->reports, 0, report_bytes);
    launch->snapshot = may_pause ? program->snapshot : NULL;
    launch->resumes = resumes;
    launch->held = queues_of(program, config->held_mask);
    launch->slice_ns = config->slice_seconds > 0 ? swg_nanoseconds(config->slice_seconds) + 1 : 0;
    launch->watch_cycles = config->slice_seconds > 0 ? SLICE_WATCH_CYCLES : WATCH_CYCLES;
    for (uint32_t queue = 0; queue < program->layout.queue_count; queue++) {
        program->run.initial_tasks[queue] = (uint32_t)program->initial[queue].count;
        launch->queues[queue].initial.count = (launch->held >> queue & 1) != 0 ? 0 : program->run.initial_tasks[queue];
    }
    launch->initial_tasks = (uint32_t)queued_among(program, ~launch->held);
    return SWG_OK;
}

bool swg_pauses_left_tasks(const swg_program *program) {
    return program->launch.snapshot != NULL && queued_among(program, ~0U) != 0;
}
