/* Traces and the workers' counters: each must agree with the run, and with the other. */
#include <fcntl.h>
#include <glob.h>
#include <math.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/os/files.h"
#include "tests/device/traced.h"
#include "tests/support/harness.h"
#include "tests/support/scratch.h"
#include "tests/support/timeline.h"

TestSuite(trace, .init = scratch_enter, .fini = scratch_leave);

enum { ROOMY = 1 << 18, GPU_BLOCKS = 48, TREE_DEPTH = 4, TREE_FAN = 3, TREE_ROOTS = 5, TREE_TASKS = 5 * 121 };

/* One for each way of forming teams. */
static const struct shape {
    const char *procedures[3];
    uint32_t widths[2];
    size_t words;
} shapes[] = {{{"Node<1, 8, 4>", "Node<8, 1, 4>"}, {1, 8}, 4},
              {{"Node<64, 64, 3>"}, {64}, 3},
              {{"Node<4, 64, 3>", "Node<64, 4, 3>"}, {4, 64}, 3}};

/* One whose program is compiled anyway. */
static const struct shape *shape_for(const char *policy) {
    size_t index = 0;
    while (strcmp(swg_policy_name(index), policy) != 0)
        index++;
    return &shapes[index % COUNT_OF(shapes)];
}

static swg_program_config config_of(const struct shape *shape, const char *policy, uint64_t trace_capacity) {
    swg_program_config config = harness_config((struct harness_spec){.file = "tests/device/traced.cu",
                                                                     .procedures = shape->procedures,
                                                                     .policy = policy,
                                                                     .blocks = harness_on_gpu() ? GPU_BLOCKS : 0});
    config.trace_capacity = trace_capacity;
    return config;
}

static swg_program *create(swg_program_config config) {
    swg_program *program = NULL;
    assert_ok(swg_program_create(harness_runtime(), &config, &program));
    return program;
}

static void plant(swg_program *program, const struct shape *shape, struct traced_node node, uint64_t roots,
                  struct traced_args args) {
    const uint32_t payload[] = {node.depth, node.fan, node.depth, node.depth};
    assert_ok(swg_program_clear(program));
    assert_ok(swg_program_push_range(program, 0, payload, shape->words * sizeof *payload, roots));
    for (size_t i = 0; shape->procedures[i] != NULL; i++)
        assert_ok(swg_program_set_args(program, i, &args, sizeof args));
}

static swg_program *trees(const struct shape *shape, swg_program_config config) {
    swg_program *program = create(config);
    plant(program, shape, (struct traced_node){TREE_DEPTH, TREE_FAN}, TREE_ROOTS, (struct traced_args){0});
    return program;
}

static void check_counters(swg_program_info info) {
    cr_expect(info.busy_seconds > 0 && info.scheduling_seconds > 0 && info.idle_seconds > 0);
    cr_expect(info.lane_use > 0 && info.lane_use <= 1, "%g", info.lane_use);
    cr_expect(info.imbalance >= 1 && info.imbalance <= info.workers * 1.000001, "%g", info.imbalance);
    cr_expect(info.wait_p50_seconds <= info.wait_p90_seconds && info.wait_p90_seconds <= info.wait_p99_seconds &&
              info.wait_p99_seconds <= info.wait_max_seconds && info.wait_max_seconds > 0);
}

/* The counters are read from the wall clock alone, so each event may differ by a tick. */
static void expect_same_time(const struct timeline *timeline, struct timeline_sum sum, double seconds) {
    cr_expect(fabs(sum.ns - seconds * 1e9) <= sum.events * timeline->tick_ns + 1, "%ld ns, %g s", sum.ns, seconds);
}

static void check_whole(swg_program *program, const struct shape *shape, uint64_t tasks) {
    const swg_program_info info = harness_info(program);
    struct timeline timeline = timeline_of(program);
    check_counters(info);
    cr_expect(info.trace_dropped == 0 && timeline.dropped == 0);
    cr_expect(info.tasks == tasks && (uint64_t)timeline.tasks == tasks);
    for (size_t i = 0; shape->procedures[i] != NULL; i++)
        cr_expect_eq((uint64_t)timeline_sum(&timeline, "task", shape->procedures[i]).count,
                     harness_procedure_info(program, i).tasks);
    cr_expect_eq((uint64_t)timeline_sum(&timeline, "handover", NULL).count, info.handovers);

    const struct timeline_sum own = timeline_sum(&timeline, "task", NULL), team = timeline_sum(&timeline, "team", NULL);
    cr_expect_eq((uint64_t)team.events, shape->widths[1] == 64 ? harness_procedure_info(program, 1).tasks : 0);
    expect_same_time(&timeline, (struct timeline_sum){own.events + team.events, 0, own.ns + team.ns},
                     info.busy_seconds);
    expect_same_time(&timeline, timeline_sum(&timeline, "idle", NULL), info.idle_seconds);

    int64_t end_ns = 0;
    for (size_t i = 0; i < timeline.count; i++)
        end_ns = timeline.events[i].end_ns > end_ns ? timeline.events[i].end_ns : end_ns;
    cr_expect(info.wait_max_seconds * 1e9 <= end_ns + 10000, "a stamp was lost: %g s", info.wait_max_seconds);
    timeline_release(&timeline);
}

static void check_slices(swg_program *program, const struct shape *shape) {
    const swg_run_config sliced = {.size = sizeof sliced, .slice_seconds = harness_on_gpu() ? 1e-6 : 5e-3};
    assert_ok(swg_program_start(program, &(swg_run_config){.size = sizeof sliced, .held_mask = 1}));
    swg_status status = swg_program_wait(program, SWG_WAIT_FOREVER);
    cr_assert_eq(status, SWG_PAUSED);
    for (int slices = 0; status == SWG_PAUSED; slices++) {
        struct timeline so_far = timeline_of(program);
        cr_expect_eq((uint64_t)timeline_sum(&so_far, "task", NULL).count, harness_info(program).tasks);
        timeline_release(&so_far);
        assert_ok(swg_program_resume(program, slices < 2 ? &sliced : NULL));
        status = swg_program_wait(program, SWG_WAIT_FOREVER);
    }
    assert_ok(status);
    check_whole(program, shape, TREE_TASKS);
}

/* Each link must begin after the one before has ended, on the multiprocessor that it says it ran on. */
static void check_chain(swg_program *program, const struct shape *shape, bool must_cross) {
    enum { LINKS = 101, LINGER_NS = 50000 };
    uint32_t places[LINKS];
    const struct traced_args args = {.places = harness_alloc(NULL, sizeof places), .linger_ns = LINGER_NS};
    plant(program, shape, (struct traced_node){LINKS - 1, 1}, 1, args);
    assert_ok(harness_run(program, 1));
    assert_ok(swg_runtime_download(harness_runtime(), places, args.places, sizeof places));
    swg_runtime_free(harness_runtime(), args.places);

    const swg_program_info info = harness_info(program);
    struct timeline timeline = timeline_of(program);
    struct timeline_event parent = {0};
    int depth = LINKS, crossings = 0, slower_than_median = 0;
    for (const struct timeline_event *link = timeline.events; link < timeline.events + timeline.count; link++) {
        if (strcmp(link->category, "task") != 0)
            continue;
        cr_assert(--depth >= 0 && link->multiprocessor == places[depth] && link->begin_ns >= parent.end_ns,
                  "at depth %d", depth);
        crossings += link->multiprocessor != parent.multiprocessor;
        slower_than_median +=
            (double)(link->begin_ns - parent.begin_ns + 2 * timeline.tick_ns) * 1.07e-9 >= info.wait_p50_seconds;
        parent = *link;
    }
    cr_expect(depth == 0 && (!must_cross || crossings > LINKS / 10), "%d crossings", crossings);
    /* A link waits at least while its parent lingers, and at most from its parent's start. */
    cr_expect(info.wait_p50_seconds >= LINGER_NS * 0.9e-9 && slower_than_median >= LINKS / 2, "%g",
              info.wait_p50_seconds);
    if (shape->widths[0] == 1)
        cr_expect(info.lane_use > 1 / 32.0 && info.lane_use < 8 / 32.0, "%g", info.lane_use);
    else if (shape->widths[0] == 64)
        cr_expect(info.lane_use == 1, "%g", info.lane_use);
    timeline_release(&timeline);
}

static void check_policies(size_t variant) {
    for (size_t policy = 0; swg_policy_name(policy) != NULL; policy++) {
        if (!harness_policy_gets(policy, variant, COUNT_OF(shapes)))
            continue;
        const struct shape *shape = &shapes[variant];
        swg_program *program = trees(shape, config_of(shape, swg_policy_name(policy), ROOMY));
        assert_ok(harness_run(program, policy));
        check_whole(program, shape, TREE_TASKS);
        check_slices(program, shape);
        check_chain(program, shape, strcmp(swg_policy_name(policy), "static") == 0);
        swg_program_destroy(program);
    }
}

Test(trace, narrow_tasks_under_each_policy) { check_policies(0); }
Test(trace, fixed_teams_under_each_policy) { check_policies(1); }
Test(trace, meeting_teams_under_each_policy) { check_policies(2); }

Test(trace, a_full_trace_says_what_it_dropped_and_the_counters_go_on) {
    const struct shape *shape = shape_for("steal");
    swg_program_config config = config_of(shape, "steal", 1);
    config.blocks = 2;
    swg_program *program = create(config);
    plant(program, shape, (struct traced_node){300, 1}, 1, (struct traced_args){.linger_ns = 20000});
    assert_ok(harness_run(program, 1));
    const swg_program_info info = harness_info(program);
    struct timeline timeline = timeline_of(program);
    check_counters(info);
    cr_expect(info.busy_seconds >= 301 * 19e-6);
    cr_expect((uint64_t)timeline.dropped == info.trace_dropped && timeline.tasks + timeline.dropped >= 301);
    cr_expect(timeline.tasks < 301 && timeline.tasks == timeline_sum(&timeline, "task", NULL).count);
    const json_t *events = json_object_get(timeline.file, "traceEvents");
    const json_t *last = json_array_get(events, json_array_size(events) - 1);
    cr_expect(strstr(json_string_value(json_object_get(last, "name")), "events dropped"));
    timeline_release(&timeline);
    swg_program_destroy(program);
}

Test(trace, a_service_is_counted_with_no_trace) {
    const struct shape *shape = &shapes[1];
    swg_program_config config = config_of(shape, "fifo", 0);
    config.profile = SWG_PROFILE_WORKERS;
    config.service_capacity = 16;
    swg_program *program = create(config);
    const uint32_t payloads[][3] = {{2, 2, 2}, {1, 3, 1}};
    size_t accepted = 0;
    assert_ok(swg_program_start(program, NULL));
    assert_ok(swg_program_submit(program, 0, payloads, sizeof *payloads, 2, SWG_WAIT_FOREVER, &accepted));
    assert_ok(swg_program_close(program));
    assert_ok(swg_program_wait(program, SWG_WAIT_FOREVER));
    const swg_program_info info = harness_info(program);
    check_counters(info);
    cr_expect(info.tasks == 11 && info.trace_events == 0 && info.wait_max_seconds <= info.seconds + 1e-5);
    cr_expect(harness_procedure_info(program, 0).busy_seconds > 0);
    assert_error(swg_program_write_trace(program, "trace.json"), SWG_ERROR_INVALID, "trace_capacity");
    swg_program_destroy(program);
}

Test(trace, a_failed_run_has_a_trace_and_a_failed_write_leaves_the_old_file) {
    const struct shape *shape = shape_for("steal");
    swg_program *program = create(config_of(shape, "steal", ROOMY));
    assert_error(swg_program_write_trace(program, "trace.json"), SWG_ERROR_INVALID, "waited for");
    plant(program, shape, (struct traced_node){20, 1}, 1, (struct traced_args){.fails = 1});
    assert_status(harness_run(program, 1), SWG_ERROR_TASK);
    cr_assert(symlink("real.json", "trace.json") == 0);
    scratch_write("real.json", BYTES("old"));

    struct rlimit limit;
    cr_assert(getrlimit(RLIMIT_FSIZE, &limit) == 0 && signal(SIGXFSZ, SIG_IGN) != SIG_ERR);
    cr_assert(setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, limit.rlim_max}) == 0);
    const swg_status cut_off = swg_program_write_trace(program, "trace.json");
    cr_assert(setrlimit(RLIMIT_FSIZE, &limit) == 0);
    assert_error(cut_off, SWG_ERROR_UNAVAILABLE, "trace.json", "too large");
    cr_expect_str_eq(scratch_text("real.json"), "old");
    cr_expect_eq(glob("*.part", 0, NULL, &(glob_t){0}), GLOB_NOMATCH);
    assert_error(swg_program_write_trace(program, "no/trace.json"), SWG_ERROR_INVALID, "no/trace.json");
    assert_error(swg_program_write_trace(program, "."), SWG_ERROR_INVALID, "directory");
    assert_error(swg_program_write_trace(program, ""), SWG_ERROR_INVALID, "cannot write");

    struct timeline timeline = timeline_of(program);
    struct stat link;
    cr_expect(timeline.tasks == 21 && lstat("trace.json", &link) == 0 && S_ISLNK(link.st_mode));
    timeline_release(&timeline);
    swg_program_destroy(program);
}

Test(trace, joins_a_redirected_log_and_follows_a_dangling_link) {
    const struct shape *shape = shape_for("steal");
    swg_program *program = trees(shape, config_of(shape, "steal", 1));
    plant(program, shape, (struct traced_node){1, 1}, 1, (struct traced_args){0});
    assert_ok(harness_run(program, 1));

    struct stat link, target;
    cr_assert(symlink("new.json", "link.json") == 0);
    assert_ok(swg_program_write_trace(program, "link.json"));
    cr_assert(lstat("link.json", &link) == 0 && S_ISLNK(link.st_mode) && stat("new.json", &target) == 0);

    scratch_write("app.log", BYTES("before "));
    const int original = dup(STDERR_FILENO), log = open("app.log", O_WRONLY | O_APPEND);
    cr_assert(original >= 0 && log >= 0 && dup2(log, STDERR_FILENO) >= 0);
    const swg_status written = swg_program_write_trace(program, "/dev/stderr");
    fputs("after", stderr);
    cr_assert(dup2(original, STDERR_FILENO) >= 0 && close(original) == 0 && close(log) == 0);
    assert_ok(written);

    char *text = NULL;
    size_t bytes = 0;
    cr_assert(swg_file_read("app.log", (void **)&text, &bytes));
    cr_assert_eq(bytes, strlen("before after") + (size_t)target.st_size);
    cr_expect(strstr(text, "before {\"traceEvents\"") == text && strcmp(text + bytes - 7, "}\nafter") == 0);
    free(text);
    swg_program_destroy(program);
}

Test(trace, a_baseline_and_too_large_a_capacity_are_refused) {
    swg_program *program = NULL;
    swg_program_config config = config_of(&shapes[1], SWG_BASELINE_GRID, ROOMY);
    assert_error(swg_program_create(harness_runtime(), &config, &program), SWG_ERROR_INVALID, "baseline", "trace");
    config = config_of(&shapes[1], "steal", UINT64_MAX);
    assert_error(swg_program_create(harness_runtime(), &config, &program), SWG_ERROR_INVALID, "trace_capacity");
}

Test(trace, compiles_for_each_architecture) {
    const int architectures[] = {75, 80, 90, 120};
    const swg_program_config config = config_of(&shapes[1], "fifo", ROOMY);
    for (size_t i = 0; i < (harness_exhaustive() ? COUNT_OF(architectures) : 1); i++) {
        swg_kernel_info kernel = {.size = sizeof kernel};
        const swg_status status = swg_compile(&config, architectures[i], &kernel);
        if (status == SWG_ERROR_UNAVAILABLE)
            cr_skip_test("%s", swg_last_error());
        cr_expect(status == SWG_OK && kernel.spill_bytes == 0, "sm_%d: %s", architectures[i], swg_last_error());
    }
}
