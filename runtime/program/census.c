/* Where the tasks of a run that has not finished are: for resuming it, and for saying why it was stopped. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/base/error.h"
#include "runtime/program.h"

uint64_t swg_program_queued(const swg_program *program, size_t queue) {
    const uint64_t growth = swg_merged_cell(program, queue, SWG_QUEUE_GROWTH);
    const uint64_t queued = program->run.initial_tasks[queue] + growth;
    return (int64_t)queued > 0 ? queued : 0; /* a faulty policy may run more than there are */
}

static void list_queues(FILE *out, const swg_program *program) {
    (void)fputs("\n  queued:", out);
    for (size_t i = 0; i < program->procedure_count; i++) {
        (void)fprintf(out, "%s %s %" PRIu64, i == 0 ? "" : ",", program->names[i], swg_program_queued(program, i));
        const uint32_t range_queue = program->layout.queues[i].range_queue;
        if (range_queue != 0 && swg_program_queued(program, range_queue) != 0)
            (void)fprintf(out, " and %" PRIu64 " range(s)", swg_program_queued(program, range_queue));
    }
}

static void list_workers(FILE *out, const swg_program *program, const uint32_t *marks, bool has_returned) {
    uint32_t running[SWG_MAX_PROCEDURES] = {0};
    for (const uint32_t *mark = marks; mark < marks + program->launch.workers; mark++) {
        const uint32_t queue = *mark - (has_returned ? SWG_MARK_LEFT : 0) - 1;
        if (queue < program->layout.queue_count)
            running[program->layout.queues[queue].procedure]++;
    }
    (void)fputs(has_returned ? "\n  running:" : "\n  not returned:", out);
    const char *separator = "";
    for (size_t i = 0; i < program->procedure_count; i++) {
        if (running[i] != 0) {
            (void)fprintf(out, "%s %s on %u of %u workers", separator, program->names[i], running[i],
                          program->launch.workers);
            separator = ",";
        }
    }
    (void)fputs(*separator ? "" : " none", out);
}

swg_status swg_program_add_census(swg_program *program, swg_status status, bool has_returned) {
    if (!swg_has_policy(program))
        return status;
    char text[4096] = "";
    FILE *out = fmemopen(text, sizeof text - 1, "w");
    if (out == NULL)
        return status;
    (void)fputs(swg_last_error(), out);
    if (has_returned)
        list_queues(out, program);
    uint32_t *marks = calloc(program->launch.workers, sizeof *marks);
    const swg_runtime *runtime = program->runtime;
    if (marks &&
        runtime->backend->peek(runtime->device, marks, program->launch.marks, program->launch.workers) == SWG_OK)
        list_workers(out, program, marks, has_returned);
    free(marks);
    (void)fclose(out);
    return swg_fail(status, "%s", text);
}
