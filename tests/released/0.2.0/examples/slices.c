/* One tree of short tasks, run in time slices, then in two phases, then cancelled, then replayed.
 *
 *     make build/slices && build/slices */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include <swingle/swingle.h>

/* Each node at one level also spawns a Note, which gives the second phase something to do. */
static const char device_source[] = "#include <swingle/procedure.cuh>\n"
                                    "struct Note : swg::Procedure {\n"
                                    "    struct Payload { uint32_t unused; };\n"
                                    "    static __device__ void run(swg::Task<Note> &, const Payload &) {}\n"
                                    "};\n"
                                    "struct Node : swg::Procedure {\n"
                                    "    struct Payload { uint32_t level, depth; };\n"
                                    "    struct Totals { swg::Sum<uint64_t> leaves; };\n"
                                    "    static __device__ void run(swg::Task<Node> &task, const Payload &node) {\n"
                                    "        if (node.level == 10)\n"
                                    "            task.spawn<Note>({});\n"
                                    "        if (node.level == node.depth)\n"
                                    "            return task.totals.leaves.add(1);\n"
                                    "        task.spawn<Node>({node.level + 1, node.depth});\n"
                                    "        task.spawn<Node>({node.level + 1, node.depth});\n"
                                    "    }\n"
                                    "};\n";

enum { NODE, NOTE };
enum { NOTES = 1 << 10, MOST_SLICES = 4096, TIMEOUT_SECONDS = 5 };

static void expect(swg_status status, swg_status expected) {
    if (status != expected) {
        fprintf(stderr, "slices: status %d, not %d: %s\n", status, expected, swg_last_error());
        exit(1);
    }
}

static void must(swg_status status) { expect(status, SWG_OK); }

static swg_procedure_info info_of(const swg_program *program, size_t procedure) {
    swg_procedure_info info = {.size = sizeof info};
    must(swg_program_get_procedure_info(program, procedure, &info));
    return info;
}

static double device_ms(const swg_program *program) {
    swg_program_info info = {.size = sizeof info};
    must(swg_program_get_info(program, &info));
    return info.seconds * 1e3;
}

static void check_answer(const swg_program *program, uint32_t depth) {
    uint64_t leaves = 0;
    must(swg_program_get_totals(program, NODE, &leaves, sizeof leaves));
    if (leaves != UINT64_C(1) << depth || info_of(program, NOTE).tasks != NOTES) {
        fprintf(stderr, "slices: %" PRIu64 " leaves and %" PRIu64 " notes are wrong\n", leaves,
                info_of(program, NOTE).tasks);
        exit(1);
    }
}

static int by_value(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void run_in_slices(swg_program *program) {
    static double ms[MOST_SLICES];
    size_t slices = 0;
    const swg_run_config slice = {.size = sizeof slice, .timeout_seconds = TIMEOUT_SECONDS, .slice_seconds = 1e-3};
    must(swg_program_start(program, &slice));
    for (;;) {
        const swg_status status = swg_program_wait(program, SWG_WAIT_FOREVER);
        if (slices < MOST_SLICES)
            ms[slices++] = device_ms(program);
        if (status == SWG_OK)
            break;
        expect(status, SWG_PAUSED);
        /* The device is free here: a frame loop would draw. */
        must(swg_program_resume(program, &slice));
    }
    qsort(ms, slices, sizeof *ms, by_value);
    printf("slices: %zu of 1 ms; the median took %.3f ms and the longest %.3f ms\n", slices, ms[slices / 2],
           ms[slices - 1]);
}

static void run_in_phases(swg_program *program) {
    swg_run_config phase = {.size = sizeof phase, .timeout_seconds = TIMEOUT_SECONDS, .held_mask = 1 << NOTE};
    must(swg_program_start(program, &phase));
    expect(swg_program_wait(program, SWG_WAIT_FOREVER), SWG_PAUSED);
    printf("phases: after %" PRIu64 " nodes, %" PRIu64 " notes wait\n", info_of(program, NODE).tasks,
           info_of(program, NOTE).queued);
    phase.held_mask = 0;
    must(swg_program_resume(program, &phase));
    must(swg_program_wait(program, SWG_WAIT_FOREVER));
}

static void cancel_and_replay(swg_program *program) {
    const swg_run_config run = {.size = sizeof run, .timeout_seconds = TIMEOUT_SECONDS};
    must(swg_program_start(program, &run));
    swg_program_cancel(program);
    const swg_status status = swg_program_wait(program, SWG_WAIT_FOREVER);
    if (status != SWG_OK) /* a run may end before it sees the cancel */
        expect(status, SWG_ERROR_CANCELLED);
    printf("cancel: %s after %" PRIu64 " nodes and %.3f ms\n", status == SWG_OK ? "too late" : "stopped",
           info_of(program, NODE).tasks, device_ms(program));

    must(swg_program_start(program, &run)); /* from the same root, which was pushed only once */
    must(swg_program_wait(program, SWG_WAIT_FOREVER));
    printf("replay: %" PRIu64 " nodes in %.3f ms\n", info_of(program, NODE).tasks, device_ms(program));
}

int main(void) {
    const swg_source source = {.name = "tree.cu", .text = device_source};
    const char *const procedures[] = {[NODE] = "Node", [NOTE] = "Note"};
    const swg_program_config config = {
        .size = sizeof config, .sources = &source, .source_count = 1, .procedures = procedures, .procedure_count = 2};
    swg_runtime *runtime = NULL;
    swg_program *program = NULL;
    swg_runtime_info device = {.size = sizeof device};
    must(swg_runtime_create(NULL, &runtime));
    must(swg_runtime_get_info(runtime, &device));
    must(swg_program_create(runtime, &config, &program));

    const struct { uint32_t level, depth; } root = {0, device.backend == SWG_BACKEND_CPU ? 14 : 31};
    must(swg_program_push(program, NODE, &root, sizeof root, 1));

    run_in_slices(program);
    check_answer(program, root.depth);
    run_in_phases(program);
    check_answer(program, root.depth);
    cancel_and_replay(program);
    check_answer(program, root.depth);

    swg_program_destroy(program);
    swg_runtime_destroy(runtime);
    return 0;
}
