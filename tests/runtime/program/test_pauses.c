/* Runs that end before their tasks do: slices, phases, cancels, and what a timeout says of the tasks left. */
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "tests/device/trouble.h"
#include "tests/support/vertices.h"

enum { TIMEOUT_SECONDS = 30, MOST_PAUSES = 100000 };
static const double shortest_slice = 1e-9;
static const swg_run_config whole = {.size = sizeof whole, .timeout_seconds = TIMEOUT_SECONDS};

static size_t pauses; /* in this test so far */

static swg_status outcome_of(swg_program *program, swg_status launched) {
    return launched == SWG_OK ? swg_program_wait(program, SWG_WAIT_FOREVER) : launched;
}

static swg_run_config config_of(double slice_seconds, uint32_t held, uint64_t seed) {
    swg_run_config config = whole;
    config.slice_seconds = slice_seconds;
    config.held_mask = held;
    config.seed = seed;
    return config;
}

static swg_status start(swg_program *program, swg_run_config config) {
    return outcome_of(program, swg_program_start(program, &config));
}

static swg_status resume(swg_program *program, swg_run_config config) {
    cr_assert(++pauses < MOST_PAUSES, "the run makes no progress");
    return outcome_of(program, swg_program_resume(program, &config));
}

static swg_status run_in_slices(swg_program *program, uint64_t seed) {
    swg_status status = start(program, config_of(shortest_slice, 0, seed));
    while (status == SWG_PAUSED)
        status = resume(program, config_of(shortest_slice, 0, ++seed));
    return status;
}

/* Two procedures alternate. With an odd seed, the phases are sliced too. */
static swg_status run_in_phases(swg_program *program, uint64_t seed) {
    const double slice = seed % 2 == 0 ? 0 : shortest_slice;
    uint32_t held = 0;
    uint64_t held_tasks = 0;
    swg_status status = start(program, config_of(slice, 1 << held, seed));
    while (status == SWG_PAUSED) {
        cr_assert(harness_procedure_info(program, held).tasks == held_tasks, "a held procedure ran");
        if (harness_procedure_info(program, 1 - held).queued == 0)
            held = 1 - held;
        else
            cr_assert(slice > 0, "a phase ended early");
        held_tasks = harness_procedure_info(program, held).tasks;
        status = resume(program, config_of(slice, 1 << held, ++seed));
    }
    return status;
}

static void check_many_initial_tasks(struct vertices *subject, uint64_t seed) {
    const uint64_t count = subject->size;
    assert_ok(swg_program_clear(subject->program));
    for (uint32_t number = 0; number < count; number++)
        vertices_push(subject, VERTEX_SPLIT, number, 1);
    cr_expect(vertices_run(subject, seed).sum == count * (count - 1) / 2 &&
                  harness_info(subject->program).tasks == count,
              "%s, seed %d: not every initial task ran once", subject->policy, (int)seed);
}

/* The joins and tasks of a cancelled run must not reach the next. */
static void abandon_a_fork_join(const struct vertices *subject) {
    assert_ok(swg_program_clear(subject->program));
    vertices_push(subject, VERTEX_SPLIT, 0, subject->size);
    assert_status(start(subject->program, config_of(0, 2, 0)), SWG_PAUSED);
    swg_program_cancel(subject->program);
}

static void check_pauses(struct vertices *subject, uint64_t seed) {
    for (int phased = 0; phased < 2; phased++) {
        subject->run = phased ? run_in_phases : run_in_slices;
        const size_t before = pauses;
        vertices_check_graph(subject, seed);
        abandon_a_fork_join(subject);
        vertices_check_fork_join(subject, seed);
        check_many_initial_tasks(subject, seed);
        cr_expect(pauses > before, "%s, seed %d: no run paused", subject->policy, (int)seed);
    }
}

/* The programs and their policies are those of test_dependencies.c, so that the cache serves them. */
static void check_policies(size_t variant, uint32_t even_width, uint32_t odd_width, uint32_t cpu_size) {
    char even[32];
    char odd[32];
    snprintf(even, sizeof even, "EVEN_WIDTH=%u", even_width);
    snprintf(odd, sizeof odd, "ODD_WIDTH=%u", odd_width);
    struct vertices subject = {.widths = {even_width, odd_width}, .size = harness_on_gpu() ? 1 << 13 : cpu_size};
    if (THREAD_SANITIZER) /* which makes each launch slow */
        subject.size = 16;
    vertices_allocate(&subject);
    for (size_t i = 0; (subject.policy = swg_policy_name(i)); i++) {
        for (uint32_t cramped = THREAD_SANITIZER; cramped < 2 && harness_policy_gets(i, variant, 3); cramped++) {
            subject.program = harness_program((struct harness_spec){.file = "tests/device/dependencies.cu",
                                                                    .procedures = NAMES("Vertex<0>", "Vertex<1>"),
                                                                    .defines = NAMES(even, odd),
                                                                    .policy = subject.policy,
                                                                    .deque_capacity = 2 * cramped,
                                                                    .blocks = 2 * cramped});
            check_pauses(&subject, cramped);
            swg_program_destroy(subject.program);
        }
    }
    vertices_free(&subject);
}

Test(pauses, keep_the_dependencies_of_narrow_tasks) { check_policies(2, 1, 32, 120); }
Test(pauses, keep_the_dependencies_of_block_tasks) { check_policies(1, 64, 64, 60); }
Test(pauses, keep_the_dependencies_of_mixed_widths) { check_policies(0, 64, 4, 60); }

enum { FAN, BLADE, FANS = 24, FAN_COUNT = 100, PUSHED_BLADES = 50 };

/* Blades come in four ways, and their numbers run from 0 to below what this returns. */
static uint64_t push_fans(swg_program *program) {
    uint32_t next = 0;
    for (uint32_t i = 0; i < FANS; i++, next += 2 * FAN_COUNT) {
        const uint32_t fan[] = {next, FAN_COUNT};
        assert_ok(swg_program_push(program, FAN, fan, sizeof fan, 1));
    }
    for (uint32_t i = 0; i < PUSHED_BLADES; i++, next++)
        assert_ok(swg_program_push(program, BLADE, &next, sizeof next, 1));
    const uint64_t range = harness_on_gpu() ? 1 << 20 : 1 << 12;
    assert_ok(swg_program_push_range(program, BLADE, &next, sizeof next, range));
    return next + range;
}

static void expect_blades(const swg_program *program, uint64_t count, const char *policy) {
    uint64_t numbers = 0;
    assert_ok(swg_program_get_totals(program, BLADE, &numbers, sizeof numbers));
    const swg_procedure_info info = harness_procedure_info(program, BLADE);
    cr_expect(numbers == count * (count - 1) / 2 && info.tasks == count && info.queued == 0 &&
                  harness_procedure_info(program, FAN).tasks == FANS,
              "%s: not every task ran once", policy);
}

static void check_fans(const char *policy) {
    swg_program *program = harness_program((struct harness_spec){.file = "tests/device/fans.cu",
                                                                 .procedures = NAMES("Fan", "Blade"),
                                                                 .policy = policy,
                                                                 .queue_capacity = 1 << 22,
                                                                 .deque_capacity = 40, /* so that a Fan overflows */
                                                                 .blocks = 2});
    const uint64_t blades = push_fans(program);
    const size_t before = pauses;
    assert_ok(run_in_slices(program, 1));
    cr_expect(pauses > before);
    expect_blades(program, blades, policy);

    assert_status(start(program, config_of(0, 1 << FAN | 1 << BLADE, 2)), SWG_PAUSED);
    cr_expect(harness_info(program).tasks == 0 && harness_procedure_info(program, FAN).queued == FANS);
    assert_status(resume(program, config_of(0, 1 << BLADE, 3)), SWG_PAUSED);
    const swg_procedure_info held = harness_procedure_info(program, BLADE);
    cr_expect(held.tasks == 0 && held.queued == FANS * FAN_COUNT + PUSHED_BLADES, "%s", policy);
    assert_status(resume(program, config_of(shortest_slice, 1 << FAN, 4)), SWG_PAUSED);
    assert_error(resume(program, config_of(0, 1 << BLADE, 5)), SWG_ERROR_INVALID, "cannot be held");
    assert_ok(resume(program, whole));
    expect_blades(program, blades, policy);

    assert_ok(start(program, whole));
    expect_blades(program, blades, policy);
    swg_program_destroy(program);
}

Test(pauses, keep_ranges_and_overflow) {
    check_fans("steal");
    for (size_t i = 0; swg_policy_name(i) && harness_exhaustive() && !THREAD_SANITIZER; i++)
        if (strcmp(swg_policy_name(i), "steal") != 0)
            check_fans(swg_policy_name(i));
}

static void plant(swg_program *program, enum trouble_kind kind, size_t count) {
    const struct trouble root = {kind, 1};
    assert_ok(swg_program_clear(program));
    for (size_t i = 0; i < count; i++)
        assert_ok(swg_program_push(program, 0, &root, sizeof root, 1));
}

static swg_program *create_chains(size_t count) {
    swg_program *program = harness_program((struct harness_spec){
        .file = "tests/device/trouble.cu", .procedures = NAMES("Thread"), .blocks = THREAD_SANITIZER});
    plant(program, TROUBLE_ENDLESS_CHAIN, count);
    return program;
}

static void expect_a_fresh_run(swg_program *program) {
    plant(program, TROUBLE_TREE, 1);
    assert_ok(start(program, whole));
    cr_expect(harness_info(program).tasks == TROUBLE_TREE_NODES);
    plant(program, TROUBLE_ENDLESS_CHAIN, 1);
}

static void *cancel(void *program) {
    swg_program_cancel(program);
    return NULL;
}

Test(pauses, a_cancel_stops_a_running_or_a_paused_run) {
    swg_program *program = create_chains(1);
    swg_program_cancel(NULL);
    swg_program_cancel(program); /* with no run, it does nothing */
    expect_a_fresh_run(program);

    assert_ok(swg_program_start(program, &whole));
    assert_status(swg_program_wait(program, 0.005), SWG_PENDING);
    pthread_t other;
    cr_assert(pthread_create(&other, NULL, cancel, program) == 0);
    assert_error(swg_program_wait(program, SWG_WAIT_FOREVER), SWG_ERROR_CANCELLED, "cancelled");
    pthread_join(other, NULL);
    expect_a_fresh_run(program);

    assert_status(start(program, config_of(shortest_slice, 0, 1)), SWG_PAUSED);
    swg_program_cancel(program);
    assert_status(resume(program, whole), SWG_ERROR_CANCELLED);
    expect_a_fresh_run(program);

    /* At any moment of a run in slices. */
    assert_status(start(program, config_of(shortest_slice, 0, 1)), SWG_PAUSED);
    cr_assert(pthread_create(&other, NULL, cancel, program) == 0);
    swg_status status = SWG_PAUSED;
    while (status == SWG_PAUSED)
        status = resume(program, config_of(shortest_slice, 0, 2));
    pthread_join(other, NULL);
    assert_status(status, SWG_ERROR_CANCELLED);
    expect_a_fresh_run(program);
    swg_program_destroy(program);
}

Test(pauses, misuse_is_refused) {
    swg_program *program = create_chains(1);
    assert_error(resume(program, whole), SWG_ERROR_INVALID, "no paused run");
    assert_error(start(program, config_of(-1, 0, 0)), SWG_ERROR_INVALID, "slice_seconds");
    assert_error(start(program, config_of(0, 2, 0)), SWG_ERROR_INVALID, "held_mask is 0x2");

    assert_status(start(program, config_of(shortest_slice, 0, 0)), SWG_PAUSED);
    assert_error(start(program, whole), SWG_ERROR_INVALID, "paused");
    assert_error(swg_program_clear(program), SWG_ERROR_INVALID, "paused");
    assert_status(swg_program_wait(program, 0), SWG_ERROR_INVALID);
    const struct trouble_args args = {NULL};
    assert_ok(swg_program_set_args(program, 0, &args, sizeof args));
    assert_status(resume(program, config_of(shortest_slice, 0, 0)), SWG_PAUSED);
    swg_program_destroy(program);
}

Test(pauses, a_timeout_tells_what_was_queued_and_running) {
    swg_program *program = create_chains(3);
    const swg_run_config brief = {.size = sizeof brief, .timeout_seconds = 0.05};
    assert_error(start(program, brief), SWG_ERROR_TIMEOUT, "\n  queued: Thread 3\n  running: Thread on ", " workers");
    cr_expect(harness_procedure_info(program, 0).queued == 3);

    assert_status(start(program, config_of(shortest_slice, 0, 0)), SWG_PAUSED);
    assert_error(resume(program, brief), SWG_ERROR_TIMEOUT, "\n  queued: Thread 3\n");
    expect_a_fresh_run(program);
    swg_program_destroy(program);
}
