/* store: every algorithm at ragged sizes and offsets, and proof that its verification can fail. */
#include "bench/baselines/peer.h"
#include "procedures/store/state.h"
#include "tests/support/harness.h"
#include "tests/support/open_case.h"

/* The sizes and offsets do not change the program. */
static void walk_sizes(const char *policy, const char *algorithm, unsigned per_thread) {
    const unsigned tile = STORE_WIDTH * per_thread;
    const unsigned sizes[] = {0, 1, 32 * per_thread + 1, tile - 1, tile, tile + 1, 2 * tile, 9 * tile - 1};
    for (unsigned i = 0; i < 2 * COUNT_OF(sizes); i++) {
        const unsigned items = sizes[i / 2];
        struct open_case *opened = case_open(i, "store items=%u algorithm=%s per-thread=%u offset=%u", items, algorithm,
                                             per_thread, i % 2 == 0 ? 0 : 1 + i % 3);
        case_expect_right(opened, policy);
        cr_expect(opened->result.answer.fields[0].integer == items, "%s", opened->line);
        case_close(opened);
    }
}

/* On the CPU back end the algorithms are all one loop. */
Test(store, every_algorithm_writes_ragged_sizes_at_any_offset) {
    walk_sizes("steal", "vectorize", 8);
    walk_sizes("fifo", "warp-transpose-timesliced", 3);
    if (!harness_on_gpu() && !harness_exhaustive())
        return;
    walk_sizes("grid", "direct", 1);
    walk_sizes("steal", "transpose", 32);
    walk_sizes("steal", "warp-transpose", 8);
}

Test(store, the_memset_baseline_fills_the_items_and_no_more) {
    if (!harness_on_gpu() || !peer_find("memset", "store"))
        cr_skip_test("the baseline needs a GPU and nvcc");
    walk_sizes("memset", "direct", 8);
}

Test(store, verification_sees_each_item_and_both_guards) {
    enum { ITEMS = 5 };
    static const struct {
        int index;
        const char *cause;
    } faults[] = {{-1, "guard word at -1"}, {0, "item 0"}, {ITEMS - 1, "item 4"}, {ITEMS, "guard word at 5"}};
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        struct open_case *opened = case_open(0, "store items=%d offset=1", ITEMS);
        uint32_t *items = ((struct store_state *)opened->job.state)->args.destination;
        uint32_t filled[ITEMS];
        memset(filled, STORE_FILL_BYTE, sizeof filled);
        assert_ok(swg_runtime_upload(harness_runtime(), items, filled, sizeof filled));
        assert_ok(swg_runtime_upload(harness_runtime(), items + faults[i].index, &(uint32_t){1}, sizeof *items));
        case_expect_wrong(opened, faults[i].cause);
        case_close(opened);
    }
}

Test(store, refuses_bad_input) {
    case_expect_refused("store items=256Gi", "GB of memory");
    case_expect_refused("store per-thread=0", "per-thread");
    case_expect_refused("store per-thread=33", "per-thread");
    case_expect_refused("store algorithm=striped", "warp-transpose-timesliced");
}
