/* The baselines launch, graph and cdp. The CPU back end has only the first. */
#include <string.h>

#include "bench/conformance/suite.h"
#include "tests/device/trouble.h"
#include "tests/support/command.h"
#include "tests/support/harness.h"

enum { LEAF, FAN };

struct fan {
    int64_t first;
    uint64_t count;
};

struct leaf_totals {
    int64_t sum;
    int64_t least;
    uint64_t most_bits;
    double real_sum;
    double real_least;
    double real_most;
};

static void check_conformance(const struct probe_kind *kinds, uint32_t cpu_tasks) {
    const char *baseline = NULL;
    for (size_t i = 0; (baseline = harness_wave_baseline(i)); i++) {
        const struct suite_subject subject = {.runtime = harness_runtime(),
                                              .base = {.size = sizeof subject.base, .policy = baseline}};
        static struct conformance checker;
        for (uint64_t seed = 0; seed < SUITE_LAYOUTS; seed += harness_exhaustive() ? 1 : SUITE_LAYOUTS)
            cr_expect(suite_run_kinds(&checker, &subject, kinds, cpu_tasks, seed), "%s: %s", baseline, checker.verdict);
    }
}

/* Fewer procedures than the suite has, which compile sooner. The last payload is too large for a warp to keep many. */
Test(conformance, waves_of_narrow_tasks) {
    check_conformance((const struct probe_kind[]){{1, 5, true, true}, {8, 16, true, true}, {32, 129, false, true}, {0}},
                      400);
}
Test(conformance, waves_of_mixed_widths) { check_conformance(suite_kinds(SUITE_MIXED), 80); }

static swg_status run_for(swg_program *program, double seconds) {
    assert_ok(
        swg_program_start(program, &(swg_run_config){.size = sizeof(swg_run_config), .timeout_seconds = seconds}));
    return swg_program_wait(program, SWG_WAIT_FOREVER);
}

static void plant(swg_program *program, enum trouble_kind kind, uint32_t number) {
    assert_ok(swg_program_clear(program));
    assert_ok(swg_program_push(program, 0, &(struct trouble){kind, number}, sizeof(struct trouble), 1));
}

static void expect_a_whole_tree(swg_program *program) {
    plant(program, TROUBLE_TREE, 1);
    assert_ok(harness_run(program, 1));
    struct trouble_totals totals;
    assert_ok(swg_program_get_totals(program, 0, &totals, sizeof totals));
    cr_expect(totals.numbers == TROUBLE_TREE_NODES * (TROUBLE_TREE_NODES + 1) / 2);
    cr_expect(harness_info(program).tasks == TROUBLE_TREE_NODES);
    cr_expect(harness_procedure_info(program, 0).queue_high_water == (TROUBLE_TREE_NODES + 1) / 2);
}

Test(waves, workers_are_those_that_run_at_once) {
    swg_runtime_info device = {.size = sizeof device};
    assert_ok(swg_runtime_get_info(harness_runtime(), &device));
    const uint32_t most_warps = 64 * (uint32_t)device.multiprocessors;
    swg_program *program = harness_program((struct harness_spec){.file = "tests/device/trouble.cu",
                                                                 .procedures = NAMES("Narrow"),
                                                                 .policy = SWG_BASELINE_LAUNCH,
                                                                 .queue_capacity = 300,
                                                                 .blocks = most_warps + 1});
    const swg_program_info info = harness_info(program);
    cr_expect(info.blocks == most_warps + 1 && info.workers > 0 && info.workers <= most_warps, "%u", info.workers);
    swg_program_destroy(program);
}

Test(waves, a_run_that_fails_says_why_and_the_next_one_works) {
    struct harness_spec spec = {
        .file = "tests/device/trouble.cu", .procedures = NAMES("Narrow"), .queue_capacity = 300};
    for (size_t i = 0; (spec.policy = harness_wave_baseline(i)); i++) {
        swg_program *program = harness_program(spec);
        assert_ok(harness_run(program, 1)); /* with no task */
        plant(program, TROUBLE_BURST, 300);
        assert_ok(harness_run(program, 1));
        plant(program, TROUBLE_BURST, 301);
        assert_error(harness_run(program, 1), SWG_ERROR_QUEUE_FULL, "Narrow", "300 tasks", "queue_capacity");
        expect_a_whole_tree(program);
        plant(program, TROUBLE_FAILING_TREE, 1);
        assert_error(harness_run(program, 1), SWG_ERROR_TASK, "Narrow", "-42");
        expect_a_whole_tree(program);
        plant(program, TROUBLE_ENDLESS_CHAIN, 1);
        assert_error(run_for(program, 0.05), SWG_ERROR_TIMEOUT, "timed out");
        expect_a_whole_tree(program);

        plant(program, TROUBLE_ENDLESS_CHAIN, 1);
        assert_ok(swg_program_start(program, NULL));
        assert_status(swg_program_wait(program, 0.01), SWG_PENDING);
        swg_program_destroy(program);
    }
}

/* The fans cover the values from -100 on, once each. */
static void check_ranges(swg_program *program) {
    const uint64_t counts[] = {0, 1, 128, 129, 5000, harness_on_gpu() ? 30000001 : 20001};
    struct fan fan = {.first = -100};
    for (size_t i = 0; i < COUNT_OF(counts); fan.first += (int64_t)counts[i++]) {
        fan.count = counts[i];
        assert_ok(swg_program_push(program, FAN, &fan, sizeof fan, 1));
    }
    const int64_t last = fan.first - 1;
    const int64_t sum = (last + 101) * (last - 100) / 2;
    const struct leaf_totals expected = {sum, -100, UINT64_MAX, (double)sum, -100, (double)last};
    for (uint64_t seed = 0; seed < 2; seed++) {
        struct leaf_totals got;
        assert_ok(harness_run(program, seed));
        assert_ok(swg_program_get_totals(program, LEAF, &got, sizeof got));
        cr_expect(got.sum == expected.sum && got.least == expected.least && got.most_bits == expected.most_bits);
        cr_expect(got.real_sum == expected.real_sum && got.real_least == expected.real_least &&
                  got.real_most == expected.real_most);
        cr_expect(harness_procedure_info(program, LEAF).tasks == (uint64_t)last + 101);
    }
}

Test(waves, a_range_needs_no_room_and_an_endless_one_is_stopped_within_its_wave) {
    struct harness_spec spec = {
        .file = "tests/device/waves.cu", .procedures = NAMES("Leaf", "Fan"), .queue_capacity = 512};
    for (size_t i = 0; (spec.policy = harness_wave_baseline(i)); i++) {
        swg_program *program = harness_program(spec);
        check_ranges(program);
        assert_ok(swg_program_push_range(program, LEAF, &(int64_t){0}, sizeof(int64_t), UINT64_C(1) << 60));
        assert_error(run_for(program, 0.05), SWG_ERROR_TIMEOUT, "timed out after");
        swg_program_destroy(program);
    }
}

Test(waves, one_that_cannot_run_is_not_applicable) {
    swg_runtime *cpu = NULL;
    assert_ok(swg_runtime_create(&(swg_runtime_config){.size = sizeof(swg_runtime_config), .backend = SWG_BACKEND_CPU},
                                 &cpu));
    const swg_program_config config = harness_config((struct harness_spec){
        .file = "tests/device/trouble.cu", .procedures = NAMES("Narrow"), .policy = SWG_BASELINE_CDP});
    swg_program *program = NULL;
    assert_error(swg_program_create(cpu, &config, &program), SWG_ERROR_UNAVAILABLE, "cdp", "needs a GPU");
    swg_runtime_destroy(cpu);

    const struct command_output output = command_run("bench fib n=9 --backend cpu --policy graph,cdp,launch --csv");
    cr_expect(output.status == 0 && strstr(output.out, "needs a GPU") && strstr(output.out, "passed"), "%s",
              output.out);
}
