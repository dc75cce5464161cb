/* What came of a run: its outcome in words, its counters and its reducers. */
#include <inttypes.h>
#include <string.h>

#include "runtime/base/error.h"
#include "runtime/base/sized.h"
#include "runtime/program.h"

static swg_status merge_reports(swg_program *program) {
    const size_t cells = swg_report_cells(program);
    const size_t count = swg_report_count(program);
    struct swg_cell *merged = program->reports;
    SWG_TRY(swg_runtime_download(program->runtime, merged, program->launch.reports, count * cells * sizeof *merged));
    for (size_t report = 1; report < count + program->launch.resumes; report++) /* `carried` lies behind the others */
        for (size_t i = 0; i < cells; i++)
            merged[i].bits = swg_cell_merge(merged[i], merged[report * cells + i].bits);
    return SWG_OK;
}

static swg_status explain(const swg_program *program, struct swg_outcome outcome) {
    const struct swg_queue_launch *queue = &program->launch.queues[outcome.queue % SWG_MAX_QUEUES];
    const char *name = program->names[program->layout.queues[outcome.queue % SWG_MAX_QUEUES].procedure];
    const char *kind = outcome.queue < program->procedure_count      ? "tasks"
                       : outcome.queue < program->layout.queue_count ? "ranges"
                                                                     : "signals";
    switch (outcome.failure) {
    case SWG_FAILURE_RING_FULL:
        if ((uint32_t)outcome.detail != queue->ring.capacity)
            return swg_fail(SWG_ERROR_QUEUE_FULL,
                            "the queue of %s is full at its capacity of %u tasks, which gives %d to each of the "
                            "policy's rings; raise queue_capacity",
                            name, queue->ring.capacity, outcome.detail);
        return swg_fail(SWG_ERROR_QUEUE_FULL, "the queue of %s is full at its capacity of %u %s; raise queue_capacity",
                        name, queue->ring.capacity, kind);
    case SWG_FAILURE_OVERFLOW_FULL:
        return swg_fail(SWG_ERROR_QUEUE_FULL,
                        "the queue of %s is full: running tasks spawned more than its capacity of %u new %s at a time; "
                        "raise queue_capacity (now %" PRIu64 ")",
                        name, queue->overflow.capacity, kind, program->info.queue_capacity);
    case SWG_FAILURE_JOINS_FULL:
        return swg_fail(SWG_ERROR_QUEUE_FULL,
                        "the queue of %s is full: more than its capacity of %" PRIu64
                        " continuations wait at a time; raise queue_capacity",
                        name, program->info.queue_capacity);
    case SWG_FAILURE_TASK:
        return swg_fail(SWG_ERROR_TASK, "a task of %s failed the run with code %d", name, outcome.detail);
    case SWG_FAILURE_COUNTER_MISUSED:
        return swg_fail(SWG_ERROR_DEPENDENCY,
                        "a counter of %s had too many arrivals, or two that follow it, or did not start at zero", name);
    case SWG_FAILURE_TOO_MANY_PROMISES:
        return swg_fail(SWG_ERROR_DEPENDENCY, "a continuation of %s has 2^28 promises or more", name);
    case SWG_FAILURE_UNBALANCED:
        return swg_fail(SWG_ERROR_SCHEDULER, "all workers are idle, but the policy has %s %" PRId64 " task(s)",
                        outcome.detail > 0 ? "lost" : "repeated", imaxabs(outcome.detail));
    case SWG_FAILURE_GRID_SPAWNED:
        return swg_fail(SWG_ERROR_INVALID, "a task of %s spawned, which the grid baseline cannot do", name);
    case SWG_FAILURE_NOT_LAUNCHED:
        return swg_fail(SWG_ERROR_DEVICE, "the device could not launch a wave of %s: CUDA error %d", name,
                        outcome.detail);
    default:
        return swg_fail(SWG_ERROR_TIMEOUT, "the run timed out after %g s; raise timeout_seconds if it needs longer",
                        program->run.timeout_seconds);
    }
}

static swg_status check_nothing_waits(swg_program *program) {
    for (size_t i = 0; i < program->procedure_count; i++) {
        const uint32_t waiting = (uint32_t)swg_merged_cell(program, i, SWG_QUEUE_WAITING);
        if (waiting != 0)
            return swg_fail(SWG_ERROR_DEPENDENCY,
                            "the run ended with a dependency never satisfied: %" PRId32
                            " task(s) of %s had some of their arrivals, but not all",
                            (int32_t)waiting, program->names[i]);
    }
    uint32_t joins = 0;
    if (program->launch.joins.used != NULL)
        SWG_TRY(swg_runtime_download(program->runtime, &joins, &program->launch.joins.used->value, sizeof joins));
    if (joins != 0)
        return swg_fail(
            SWG_ERROR_DEPENDENCY,
            "the run ended with a dependency never satisfied: %u continuation(s) have a promise that no task fulfilled",
            joins);
    return SWG_OK;
}

swg_status swg_program_collect(swg_program *program) {
    struct swg_outcome outcome;
    SWG_TRY(swg_runtime_download(program->runtime, &outcome, &program->launch.control->outcome, sizeof outcome));
    SWG_TRY(merge_reports(program));
    SWG_TRY(swg_activity_collect(program));

    /* A run that finishes after its stop counts as stopped: only the first failure is kept, so one may be hidden. */
    if (outcome.failure == SWG_FAILURE_STOPPED && swg_is_cancelled(program))
        return swg_fail(SWG_ERROR_CANCELLED, "the run was cancelled");
    if (outcome.failure == SWG_FAILURE_STOPPED || outcome.failure == SWG_FAILURE_UNBALANCED)
        return swg_program_add_census(program, explain(program, outcome), true);
    if (outcome.failure != SWG_FAILURE_NONE)
        return explain(program, outcome);
    program->run.paused = swg_pauses_left_tasks(program);
    if (program->run.paused)
        return swg_fail(SWG_PAUSED, "the run is paused");
    SWG_TRY(check_nothing_waits(program));
    program->needs_zeroing = false;
    return SWG_OK;
}

swg_status swg_program_get_info(const swg_program *program, swg_program_info *info) {
    SWG_REQUIRE(program);
    SWG_REQUIRE(info);
    swg_program_info found = program->info;
    found.device_bytes = program->memory_bytes + (program->snapshot ? swg_snapshot_bytes(program) : 0);
    found.device_bytes += program->activity.device_bytes;
    found.handovers = program->reports[SWG_REPORT_HANDOVERS].bits;
    for (uint32_t queue = 0; queue < program->layout.queue_count; queue++) {
        const struct swg_initial_tasks *initial = &program->initial[queue];
        found.device_bytes += initial->device_bytes;
        if (program->scheduled && initial->count > found.queue_capacity)
            found.queue_capacity = initial->count;
        if (queue < program->procedure_count)
            found.tasks += swg_merged_cell(program, queue, SWG_QUEUE_TASKS);
    }
    return swg_sized_write(info, &found, sizeof found);
}

swg_status swg_program_get_procedure_info(const swg_program *program, size_t procedure, swg_procedure_info *info) {
    SWG_TRY(swg_program_check_procedure(program, procedure));
    SWG_REQUIRE(info);
    const struct swg_queue_layout *layout = &program->layout.queues[procedure];
    const struct swg_queue_launch *launch = &program->launch.queues[procedure];
    const uint64_t longest = swg_merged_cell(program, procedure, SWG_QUEUE_HIGH_WATER);
    const uint64_t initial = program->run.initial_tasks[procedure];
    const uint64_t end_ns = swg_merged_cell(program, procedure, SWG_QUEUE_END_NS);
    const uint64_t start_ns = program->reports[SWG_REPORT_START_NS].bits;
    const swg_procedure_info found = {.queued = swg_has_policy(program) ? swg_program_queued(program, procedure) : 0,
                                      .busy_seconds =
                                          (double)swg_merged_cell(program, procedure, SWG_QUEUE_BUSY_NS) * 1e-9,
                                      .end_seconds = end_ns > start_ns ? (double)(end_ns - start_ns) * 1e-9 : 0,
                                      .width = layout->width,
                                      .payload_bytes = layout->payload_bytes,
                                      .scratch_bytes = layout->scratch_bytes,
                                      .deque_capacity = program->scheduled ? launch->deque_capacity : 0,
                                      .tasks = swg_merged_cell(program, procedure, SWG_QUEUE_TASKS),
                                      .queue_high_water = longest > initial ? longest : initial};
    return swg_sized_write(info, &found, sizeof found);
}

swg_status swg_program_get_totals(const swg_program *program, size_t procedure, void *totals, size_t totals_bytes) {
    SWG_TRY(swg_program_check_procedure(program, procedure));
    SWG_REQUIRE(totals);
    const struct swg_queue_layout *layout = &program->layout.queues[procedure];
    SWG_TRY(swg_program_check_size(program, procedure, "Totals", totals_bytes, layout->total_count * sizeof(uint64_t)));
    const struct swg_cell *cells =
        program->reports + swg_report_total(program->layout.queue_count, layout->first_total);
    for (size_t i = 0; i < layout->total_count; i++)
        memcpy((char *)totals + i * sizeof cells[i].bits, &cells[i].bits, sizeof cells[i].bits);
    return SWG_OK;
}
