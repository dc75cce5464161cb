/* The orders that policies promise, on one worker, where nothing else decides them. */
#include "tests/device/order.h"
#include "tests/support/harness.h"

static swg_program *one_worker(const char *policy) {
    return harness_program((struct harness_spec){
        .file = "tests/device/order.cu", .procedures = NAMES("Noted<3>", "Noted<1>"), .policy = policy, .blocks = 1});
}

static void push(swg_program *program, size_t procedure, struct order_task task) {
    assert_ok(swg_program_push(program, procedure, &task, sizeof task, 1));
}

/* Runs the tasks that were pushed, and clears them. */
static struct order_log run(swg_program *program, uint32_t tasks) {
    struct order_log log;
    const struct order_args args = {harness_alloc(NULL, sizeof log)};
    for (size_t i = 0; i < 2; i++)
        assert_ok(swg_program_set_args(program, i, &args, sizeof args));
    assert_ok(harness_run(program, 1));
    assert_ok(swg_runtime_download(harness_runtime(), &log, args.log, sizeof log));
    cr_assert(log.length == tasks && harness_info(program).workers == 1);
    swg_runtime_free(harness_runtime(), args.log);
    assert_ok(swg_program_clear(program));
    return log;
}

static void expect_rising(const struct order_log *log, uint32_t last_bucket) {
    for (uint32_t i = 1; i < log->length; i++) {
        const uint32_t before = log->entries[i - 1].priority;
        const uint32_t after = log->entries[i].priority;
        cr_assert(before <= after || after >= last_bucket, "task %u has priority %u, after %u", i, after, before);
    }
}

Test(order, priority_runs_its_buckets_in_order) {
    swg_program *program = one_worker("priority");
    for (uint32_t i = 0; i < 200; i++)
        push(program, i % 3 == 0, (struct order_task){.priority = i * 37 % 40});
    struct order_log log = run(program, 200);
    expect_rising(&log, 31);

    /* The second burst overflows the deques. */
    for (uint32_t children = 30; children <= 900; children *= 30) {
        push(program, 0, (struct order_task){.children = children, .spacing = 1});
        log = run(program, 1 + children);
        expect_rising(&log, 31);
    }
    swg_program_destroy(program);
}

Test(order, a_range_keeps_its_tasks_priority) {
    swg_program *program = one_worker("priority");
    const struct order_task urgent = {.priority = 0};
    for (uint32_t i = 0; i < 100; i++)
        push(program, 0, (struct order_task){.priority = 30});
    assert_ok(swg_program_push_range(program, 0, &urgent, sizeof urgent, 300));
    const struct order_log log = run(program, 400);
    expect_rising(&log, 31);
    swg_program_destroy(program);
}

Test(order, edf_runs_a_workers_tasks_by_their_deadlines) {
    swg_program *program = one_worker("examples/edf.cuh");
    push(program, 0, (struct order_task){.children = 200, .spacing = 20000000});
    const struct order_log log = run(program, 201);
    expect_rising(&log, ~0U);
    swg_program_destroy(program);
}

Test(order, share_runs_equal_tasks_in_the_ratio_of_their_weights) {
    enum { EACH = 400 };
    if (harness_on_gpu())
        cr_skip_test("only the emulated clock is the same in every run");
    swg_program *program = one_worker("share");
    for (uint32_t i = 0; i < 2 * EACH; i++)
        push(program, i % 2, (struct order_task){0});
    const struct order_log log = run(program, 2 * EACH);
    uint32_t heavy = 0;
    for (uint32_t i = 0; i < EACH; i++)
        heavy += log.entries[i].weight == 3;
    const double ratio = (double)heavy / (EACH - heavy);
    cr_expect(ratio > 2.7 && ratio < 3.3, "%u of the first %d tasks are heavy", heavy, EACH);
    swg_program_destroy(program);
}
