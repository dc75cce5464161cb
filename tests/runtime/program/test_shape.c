/* How many workers a program gets, and how its procedures share their shared memory. */
#include "tests/support/harness.h"

enum { COMMON, RARE, RARE_TASKS = 8 };

#define TREE_AND_RARE .file = "tests/device/rare.cu", .procedures = NAMES("Common", "Rare")
#define SMALL_RARE(width) .defines = NAMES("RARE_WIDTH=" #width, "RARE_WORDS=1", "RARE_SCRATCH=1")

static uint32_t depth(void) { return harness_on_gpu() ? 20 : 13; }

static void run_tree(swg_program *program, uint32_t levels, uint64_t seed) {
    const uint32_t root[] = {levels, 1};
    uint64_t undisturbed = 0;
    assert_ok(swg_program_clear(program));
    assert_ok(swg_program_push(program, COMMON, root, sizeof root, 1));
    assert_ok(harness_run(program, seed));
    assert_ok(swg_program_get_totals(program, RARE, &undisturbed, sizeof undisturbed));
    cr_assert(harness_procedure_info(program, COMMON).tasks == (2U << levels) - 1 && undisturbed == RARE_TASKS);
}

static swg_program_info run_with(struct harness_spec spec) {
    swg_program *program = harness_program(spec);
    run_tree(program, 7, spec.workers);
    const swg_program_info info = harness_info(program);
    swg_program_destroy(program);
    return info;
}

Test(shape, workers_are_warps_spread_over_the_multiprocessors) {
    swg_runtime_info device = {.size = sizeof device};
    assert_ok(swg_runtime_get_info(harness_runtime(), &device));
    const uint32_t multiprocessors = (uint32_t)device.multiprocessors;
    const char *const contenders[] = {"steal", "static", "local", harness_wave_baseline(0)};
    const uint32_t counts[] = {1, multiprocessors, multiprocessors + 1, 4 * multiprocessors + 1};
    for (size_t c = 0; c < COUNT_OF(contenders); c++) {
        for (size_t i = 0; i < COUNT_OF(counts); i++) {
            const swg_program_info info = run_with(
                (struct harness_spec){TREE_AND_RARE, SMALL_RARE(32), .policy = contenders[c], .workers = counts[i]});
            cr_expect(info.workers == counts[i], "%s has %u workers, not %u", contenders[c], info.workers, counts[i]);
            cr_expect(info.blocks == 1 ? counts[i] == 1 : info.blocks % multiprocessors == 0, "%u", info.blocks);
        }
    }
}

Test(shape, workers_come_in_whole_blocks_where_widths_are_mixed) {
    const swg_program_info info = run_with((struct harness_spec){TREE_AND_RARE, SMALL_RARE(96), .workers = 4});
    cr_expect(info.workers == 6 && info.blocks == 2, "%u workers in %u blocks", info.workers, info.blocks);
}

Test(shape, refuses_workers_that_it_cannot_have) {
    swg_program *program = NULL;
    swg_program_config config = harness_config((struct harness_spec){TREE_AND_RARE, SMALL_RARE(32), .workers = 60000});
    assert_error(swg_program_create(harness_runtime(), &config, &program), SWG_ERROR_INVALID, "workers is 60000",
                 "at most");
    config.workers = UINT64_MAX;
    assert_error(swg_program_create(harness_runtime(), &config, &program), SWG_ERROR_INVALID, "workers is", "at most");
    config.workers = config.blocks = 1;
    assert_error(swg_program_create(harness_runtime(), &config, &program), SWG_ERROR_INVALID, "blocks and workers");
}

Test(shape, a_rare_large_payload_costs_the_others_little) {
    swg_program *program = harness_program(
        (struct harness_spec){TREE_AND_RARE, .defines = NAMES("RARE_WIDTH=1", "RARE_WORDS=64", "RARE_SCRATCH=1")});
    cr_expect(harness_procedure_info(program, COMMON).deque_capacity >= 128);
    for (uint64_t seed = 0; seed < 3; seed++)
        run_tree(program, depth(), seed);
    cr_expect(harness_procedure_info(program, COMMON).deque_capacity >= 256 &&
              harness_procedure_info(program, RARE).deque_capacity <= 4);
    swg_program_destroy(program);
}

/* A block could not hold that for each of its four warps. */
Test(shape, a_rare_large_scratch_is_lent) {
    swg_program *program = harness_program(
        (struct harness_spec){TREE_AND_RARE, .defines = NAMES("RARE_WIDTH=32", "RARE_WORDS=1", "RARE_SCRATCH=15000")});
    for (uint64_t seed = 0; seed < 3; seed++)
        run_tree(program, depth(), seed);
    cr_expect(harness_info(program).shared_bytes < 2 * 60000, "%u bytes", harness_info(program).shared_bytes);
    swg_program_destroy(program);
}
