/* Random graphs under every policy, by counters and with early starts; and the waits that go wrong. */
#include "tests/support/programs/nodes.h"

static uint32_t usual_count(enum nodes_variant variant) {
    if (harness_on_gpu())
        return 20000;
    return (variant == NODES_NARROW || variant == NODES_CELLS ? 300 : 100) / (THREAD_SANITIZER ? 3 : 1);
}

static void check_graphs(struct harness_spec spec, uint32_t count) {
    struct nodes nodes = nodes_open(spec);
    const bool pauses = spec.workers == 1 ? strcmp(spec.policy, "plan") == 0 && !THREAD_SANITIZER
                                          : strstr("launch graph cdp", spec.policy) == NULL;
    const double slice_seconds = spec.workers == 1 ? 1e-9 : harness_on_gpu() ? 5e-5 : 5e-3;
    for (uint64_t seed = 0; seed < (harness_exhaustive() && !THREAD_SANITIZER ? 6 : 2); seed++) {
        nodes_draw(&nodes, count, seed % 3 == 0 ? count : 20, seed);
        nodes_load(&nodes, seed % 2 != 0);
        nodes_push_sprouts(&nodes, 2);
        nodes_run(&nodes, (swg_run_config){.seed = seed}, spec.policy);
        if (pauses)
            nodes_run(&nodes,
                      (swg_run_config){.seed = seed, .slice_seconds = slice_seconds, .held_mask = (uint32_t)seed % 2},
                      spec.policy);
    }
    nodes_close(&nodes);
}

static void check_policy(enum nodes_variant variant, const char *policy) {
    struct harness_spec spec = nodes_spec(variant);
    spec.policy = policy;
    spec.blocks = THREAD_SANITIZER ? 2 : 0; /* where each lane of each launch costs much */
    check_graphs(spec, usual_count(variant));
    spec.blocks = 0;
    spec.workers = 1;
    spec.deque_capacity = 2;
    check_graphs(spec, usual_count(variant) / (harness_on_gpu() ? 20 : 2));
}

/* `plan` gets every variant. Without an exhaustive sweep, each other variant gets one more policy or baseline. */
static void check_variant(enum nodes_variant variant, const char *other) {
    check_policy(variant, "plan");
    if (!harness_exhaustive() && !harness_on_gpu())
        return check_policy(variant, other);
    for (size_t i = 0; swg_policy_name(i); i++)
        if (strcmp(swg_policy_name(i), "plan") != 0 && harness_policy_gets(i, variant, NODES_VARIANTS))
            check_policy(variant, swg_policy_name(i));
    for (size_t i = 0; harness_wave_baseline(i); i++)
        if (harness_policy_gets(i, variant, NODES_VARIANTS))
            check_policy(variant, harness_wave_baseline(i));
}

Test(conformance, graphs_of_mixed_widths) { check_variant(NODES_MIXED, "launch"); }
Test(conformance, graphs_of_narrow_nodes) { check_variant(NODES_NARROW, "priority"); }
Test(conformance, graphs_of_block_nodes) { check_variant(NODES_BLOCKS, "steal"); }
Test(conformance, graphs_with_cells) { check_variant(NODES_CELLS, "fifo"); }

/* Such a program has another hidden word in each slot, and notes every change of state. */
Test(conformance, graphs_that_are_counted_and_traced) {
    if (!harness_exhaustive() && !harness_on_gpu())
        cr_skip_test("set SWINGLE_TEST_EXHAUSTIVE=1");
    for (enum nodes_variant variant = NODES_MIXED; variant <= NODES_BLOCKS; variant++) {
        struct harness_spec spec = nodes_spec(variant);
        spec.policy = "plan";
        swg_program_config config = harness_config(spec);
        config.profile = SWG_PROFILE_WORKERS;
        config.trace_capacity = 1 << 16;
        struct nodes nodes = {.procedure_count = config.procedure_count};
        assert_ok(swg_program_create(harness_runtime(), &config, &nodes.program));
        nodes_draw(&nodes, usual_count(variant), 20, variant);
        nodes_load(&nodes, false);
        for (uint32_t held_mask = 0; held_mask < 2; held_mask++)
            nodes_run(&nodes, (swg_run_config){.slice_seconds = 2e-4, .held_mask = held_mask}, "a traced graph");
        nodes_close(&nodes);
    }
}

/* ---- Waits that go wrong ---- */

enum { CHAIN = 40, CULPRIT = 17 };

static struct nodes open_chain(enum nodes_variant variant, const char *policy, uint32_t procedure) {
    struct harness_spec spec = nodes_spec(variant);
    spec.policy = policy;
    struct nodes nodes = nodes_open(spec);
    nodes_chain(&nodes, CHAIN);
    for (uint32_t node = 0; node < CHAIN; node++)
        nodes.procedures[node] = procedure;
    return nodes;
}

static void start_with(struct nodes *nodes, enum node_deed deed, double timeout_seconds) {
    nodes->payloads[CULPRIT].deed = deed;
    nodes_load(nodes, false);
    nodes_salt(nodes);
    assert_ok(swg_program_start(nodes->program,
                                &(swg_run_config){.size = sizeof(swg_run_config), .timeout_seconds = timeout_seconds}));
}

static swg_status outcome_with(struct nodes *nodes, enum node_deed deed, double timeout_seconds) {
    start_with(nodes, deed, timeout_seconds);
    return swg_program_wait(nodes->program, SWG_WAIT_FOREVER);
}

static void close_after_a_good_run(struct nodes *nodes) {
    assert_ok(outcome_with(nodes, NODE_BEHAVES, 0));
    nodes_check(nodes, "the run after");
    nodes_close(nodes);
}

static void check_endless_wait(enum nodes_variant variant, uint32_t procedure) {
    struct nodes nodes = open_chain(variant, "plan", procedure);
    assert_error(outcome_with(&nodes, NODE_FILLS_NO_CELL, 2), SWG_ERROR_TIMEOUT,
                 "first still waiting: node 18, of Node<");

    start_with(&nodes, NODE_FILLS_NO_CELL, 0);
    assert_status(swg_program_wait(nodes.program, 0.3), SWG_PENDING);
    swg_program_cancel(nodes.program);
    assert_error(swg_program_wait(nodes.program, SWG_WAIT_FOREVER), SWG_ERROR_CANCELLED, "the run was cancelled");
    cr_expect(strstr(swg_last_error(), "dropped") == NULL, "%s", swg_last_error());
    close_after_a_good_run(&nodes);
}

Test(waits, that_of_a_thread_ends_at_the_timeout_or_a_cancel) { check_endless_wait(NODES_CELLS, 0); }
Test(waits, that_of_a_wide_team_ends_at_the_timeout_or_a_cancel) { check_endless_wait(NODES_MIXED, 2); }

Test(waits, a_misused_cell_names_its_node) {
    struct nodes nodes = open_chain(NODES_CELLS, "fifo", 1);
    assert_error(outcome_with(&nodes, NODE_FILLS_NO_CELL, 0), SWG_ERROR_DEPENDENCY, "node 18, of Node<8",
                 "no predecessor has filled");
    assert_error(outcome_with(&nodes, NODE_FILLS_ALL_ONES, 0), SWG_ERROR_DEPENDENCY, "node 17,", "means empty");
    if (!harness_on_gpu()) {
        assert_error(outcome_with(&nodes, NODE_FILLS_STRAY_CELL, 0), SWG_ERROR_DEPENDENCY, "node 17,", "outside");
        assert_error(outcome_with(&nodes, NODE_AWAITS_STRANGER, 0), SWG_ERROR_DEPENDENCY, "node 17,",
                     "not its predecessor");
    }
    close_after_a_good_run(&nodes);
}

Test(waits, one_for_an_end_that_no_node_tells_is_a_compile_error) {
    const swg_program_config config =
        harness_config((struct harness_spec){.file = "tests/device/nodes.cu",
                                             .procedures = NAMES("Node<1, NODE_AWAITS_ALL, 1, true>"),
                                             .runs_graphs = true});
    swg_program *program = NULL;
    assert_error(swg_program_create(harness_runtime(), &config, &program), SWG_ERROR_COMPILE, "awaits_only_cells");
}

Test(waits, a_failure_frees_those_that_wait) {
    struct nodes nodes = open_chain(NODES_NARROW, "plan", 2);
    assert_error(outcome_with(&nodes, NODE_FAILS, 0), SWG_ERROR_TASK, "code 7");
    if (!harness_on_gpu())
        assert_error(outcome_with(&nodes, NODE_AWAITS_STRANGER, 0), SWG_ERROR_DEPENDENCY, "node 17,",
                     "not its predecessor");
    close_after_a_good_run(&nodes);
}

/* With this seed, one slice runs no task. The next must not repeat its interleaving. */
Test(conformance, the_shortest_slices_get_somewhere) {
    if (harness_on_gpu())
        cr_skip_test("only the CPU back end replays");
    struct harness_spec spec = nodes_spec(NODES_MIXED);
    spec.policy = "share";
    spec.blocks = 2;
    struct nodes nodes = nodes_open(spec);
    nodes_draw(&nodes, 33, 20, 1);
    nodes_load(&nodes, true);
    nodes_push_sprouts(&nodes, 2);
    cr_expect_gt(nodes_run(&nodes, (swg_run_config){.seed = 1, .slice_seconds = 1e-9, .held_mask = 1}, spec.policy), 1);
    nodes_close(&nodes);
}
