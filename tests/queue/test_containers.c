/* Each container of queue/ alone. The host lays out its memory, the device exercises it, and every item that went in
 * must come out once. */
#include <string.h>

#include "queue/channel.h"
#include "tests/queue/rig.h"
#include "tests/support/harness.h"

#define CONTAINERS                                                                                                     \
    .file = "tests/queue/containers.cu", .procedures = NAMES("swg::queue_tests::Containers"),                          \
    .policy = SWG_BASELINE_GRID

enum { BLOCKS = 3, WORKERS = BLOCKS * RIG_WARPS, LANES = BLOCKS * RIG_LANES };
enum { SEEDS = 3, ITEM_BYTES = RIG_ITEM_QUADS * SWG_QUAD_BYTES, MAX_ALLOCATIONS = 256, MAX_WORDS = 1 << 13 };

static swg_program *program;
static void *allocations[MAX_ALLOCATIONS];
static size_t allocation_count;

static void release_all(void) {
    swg_program_destroy(program);
    while (allocation_count > 0)
        swg_runtime_free(harness_runtime(), allocations[--allocation_count]);
}

TestSuite(queue, .fini = release_all);

/* As harness_alloc, until the test ends. */
static void *allocate(const void *contents, size_t bytes) {
    cr_assert(allocation_count < MAX_ALLOCATIONS);
    return allocations[allocation_count++] = harness_alloc(contents, bytes);
}

static uint32_t *words_of_value(uint32_t value, size_t count) {
    static uint32_t words[MAX_WORDS];
    cr_assert(count <= MAX_WORDS);
    for (size_t i = 0; i < count; i++)
        words[i] = value;
    return allocate(words, count * sizeof *words);
}

/* Valid until the next call. */
static const uint32_t *download(const uint32_t *device_words, size_t count) {
    static uint32_t words[MAX_WORDS];
    cr_assert(count <= MAX_WORDS);
    assert_ok(swg_runtime_download(harness_runtime(), words, device_words, count * sizeof *words));
    return words;
}

static void expect_words(const char *what, const uint32_t *device_words, size_t count, uint32_t value) {
    const uint32_t *words = download(device_words, count);
    for (size_t i = 0; i < count; i++)
        cr_assert(words[i] == value, "%s %zu is %u, not %u", what, i, words[i], value);
}

/* Returns how often each item was seen, in device memory. */
static const uint32_t *run(struct rig_args args, uint64_t seed) {
    if (program == NULL)
        program = harness_program((struct harness_spec){CONTAINERS, .blocks = BLOCKS});
    args.seen = words_of_value(0, args.items + 1);
    assert_ok(swg_program_clear(program));
    assert_ok(swg_program_set_args(program, 0, &args, sizeof args));
    for (uint32_t block = 0; block < args.blocks; block++)
        assert_ok(swg_program_push(program, 0, &block, sizeof block, 1));
    const swg_status status = harness_run(program, seed);
    cr_assert(status == SWG_OK, "seed %u: %s; a task's code is the line of its EXPECT", (unsigned)seed,
              swg_last_error());
    return args.seen;
}

static void expect_each_item_once(struct rig_args args, uint64_t seed) {
    expect_words("the count of item", run(args, seed), args.items, 1);
}

/* The runs share the container's memory, which each must leave ready for the next. */
static void expect_under_each_seed(struct rig_args args) {
    for (uint64_t seed = 0; seed < SEEDS; seed++)
        expect_each_item_once(args, seed);
}

Test(queue, the_exercises_compile_for_a_gpu) {
    const swg_program_config config = harness_config((struct harness_spec){CONTAINERS});
    swg_kernel_info kernel = {.size = sizeof kernel};
    const swg_status status = swg_compile(&config, 90, &kernel);
    if (status == SWG_ERROR_UNAVAILABLE)
        cr_skip_test("%s", swg_last_error());
    assert_ok(status);
}

/* ---- The deque ---- */

Test(queue, a_deque_gives_each_slot_to_one_lane) {
    expect_under_each_seed((struct rig_args){.exercise = RIG_DEQUE_RESERVE, .blocks = 1, .items = 3 * RIG_LANES});
}

Test(queue, a_deque_closes_up_in_order) {
    expect_under_each_seed((struct rig_args){.exercise = RIG_DEQUE_CLOSE_UP, .blocks = 1});
}

/* ---- The ring ---- */

/* Two empty rings. The position is the first of a lap. */
static struct swg_ring_storage rings_at(uint32_t position, uint32_t capacity, uint32_t slots) {
    const struct swg_ring_ends ends = {.head.value = position, .tail.value = position};
    return (struct swg_ring_storage){.ends = allocate((struct swg_ring_ends[]){ends, ends}, 2 * sizeof ends),
                                     .ready = words_of_value(0, 2),
                                     .tickets = words_of_value(position, 2 * (size_t)slots),
                                     .payloads = allocate(NULL, 2 * (size_t)slots * ITEM_BYTES),
                                     .capacity = capacity,
                                     .mask = slots - 1};
}

static void expect_empty_at(struct swg_ring_storage rings, size_t index, uint32_t position) {
    expect_words("head", &rings.ends[index].head.value, 1, position);
    expect_words("tail", &rings.ends[index].tail.value, 1, position);
    expect_words("ready count", rings.ready + index, 1, 0);
}

static void check_ring_order(uint32_t position) {
    enum { ITEMS = RIG_ROUNDS * 2 * RIG_BATCH };
    const struct swg_ring_storage rings = rings_at(position, 2 * RIG_BATCH, 128);
    expect_under_each_seed((struct rig_args){.exercise = RIG_RING_ORDER, .blocks = 1, .items = ITEMS, .rings = rings});
    expect_empty_at(rings, 0, position + SEEDS * ITEMS);
}

Test(queue, a_ring_is_first_in_first_out) { check_ring_order(0); }

Test(queue, a_ring_wraps_at_2_to_the_31_and_32) {
    check_ring_order((1U << 31) - 256);
    check_ring_order(0U - 256);
}

Test(queue, a_full_ring_refuses_an_item_and_keeps_the_others) {
    const uint32_t capacities[] = {1, 50, 64};
    for (size_t i = 0; i < COUNT_OF(capacities); i++) {
        const struct swg_ring_storage rings = rings_at(0U - 64, capacities[i], 64);
        expect_each_item_once(
            (struct rig_args){.exercise = RIG_RING_FULL, .blocks = 1, .items = capacities[i], .rings = rings}, i);
    }
}

Test(queue, a_wait_at_a_ring_ends_when_the_run_stops) {
    run((struct rig_args){.exercise = RIG_RING_STOP, .blocks = 1, .rings = rings_at(0, 2, 2)}, 0);
}

Test(queue, rings_serve_many_warps_across_the_wrap) {
    enum { SLOTS = 512, ITEMS = WORKERS * RIG_ROUNDS * RIG_BATCH };
    _Static_assert(WORKERS * RIG_BATCH <= SLOTS, "a ring must have room for a batch of each warp");
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        const struct swg_ring_storage rings = rings_at(0U - 2 * SLOTS, SLOTS, SLOTS);
        expect_each_item_once(
            (struct rig_args){.exercise = RIG_RING_CROWD, .blocks = BLOCKS, .items = ITEMS, .rings = rings}, seed);
        expect_words("ready count", rings.ready, 2, 0);
    }
}

/* ---- The initial tasks ---- */

static void check_initial_tasks(enum rig_exercise exercise) {
    enum { MOST_ITEMS = 2000 };
    static uint32_t payloads[MOST_ITEMS][RIG_ITEM_WORDS];
    for (uint32_t item = 0; item < MOST_ITEMS; item++)
        for (uint32_t word = 0; word < RIG_ITEM_WORDS; word++)
            payloads[item][word] = rig_item_word(item, word);
    const void *on_device = allocate(payloads, sizeof payloads);

    /* None; fewer than there are workers; one share each; and many, of which the last is short. */
    const struct swg_initial_storage cases[] = {{on_device, 0, 1, 1},
                                                {on_device, 5, 1, 4},
                                                {on_device, WORKERS * RIG_BATCH, RIG_BATCH, 2},
                                                {on_device, MOST_ITEMS, RIG_BATCH, 1},
                                                {on_device, MOST_ITEMS, 7, SWG_MAX_CURSORS}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct rig_args args = {.exercise = exercise, .blocks = BLOCKS, .items = cases[i].count, .initial = cases[i]};
        args.cursors = allocate(NULL, SWG_MAX_CURSORS * sizeof *args.cursors);
        expect_each_item_once(args, i);
    }
}

Test(queue, initial_tasks_are_shared_out_by_cursors) { check_initial_tasks(RIG_INITIAL_BY_CURSOR); }

Test(queue, initial_tasks_are_shared_out_in_a_fixed_split) { check_initial_tasks(RIG_INITIAL_FIXED); }

/* ---- The pool, the stash and the overflow ---- */

static struct swg_pool_storage empty_pool(uint32_t capacity, uint32_t slots) {
    return (struct swg_pool_storage){.used = allocate(NULL, sizeof(struct swg_lone_word)),
                                     .links = words_of_value(0, slots),
                                     .slots = allocate(NULL, (size_t)slots * ITEM_BYTES),
                                     .capacity = capacity,
                                     .mask = slots - 1};
}

static void check_on_pool(enum rig_exercise exercise, uint32_t blocks, struct swg_pool_storage pool) {
    expect_under_each_seed((struct rig_args){
        .exercise = exercise, .blocks = blocks, .items = blocks * RIG_LANES * RIG_ROUNDS, .pool = pool});
    expect_words("the count in use", &pool.used->value, 1, 0);
    expect_words("link", pool.links, pool.mask + 1, 0);
}

Test(queue, a_pool_gives_out_its_capacity_and_no_more) {
    enum { SLOTS = 128 };
    const uint32_t capacities[] = {1, 100, SLOTS};
    for (size_t i = 0; i < COUNT_OF(capacities); i++) {
        const struct rig_args args = {
            .exercise = RIG_POOL_FILL, .blocks = BLOCKS, .items = SLOTS, .pool = empty_pool(capacities[i], SLOTS)};
        const uint32_t *claims = download(run(args, i), SLOTS);
        uint32_t claimed = 0;
        for (size_t slot = 0; slot < SLOTS; slot++) {
            cr_assert(claims[slot] <= 1, "slot %zu went to %u lanes", slot, claims[slot]);
            claimed += claims[slot];
        }
        cr_expect(claimed == capacities[i], "%u slots of %u were given out", claimed, capacities[i]);
        expect_words("the count in use", &args.pool.used->value, 1, capacities[i]);
    }
}

Test(queue, a_pool_slot_has_one_holder_at_a_time) { check_on_pool(RIG_POOL_CHURN, BLOCKS, empty_pool(LANES, 512)); }

Test(queue, a_stash_falls_back_on_its_pool_and_gives_all_back) {
    check_on_pool(RIG_STASH, BLOCKS, empty_pool(1024, 1024));
}

Test(queue, an_overflow_drains_all_that_a_team_added) { check_on_pool(RIG_OVERFLOW, BLOCKS, empty_pool(2048, 2048)); }

Test(queue, a_full_overflow_refuses_items_and_keeps_the_others) {
    check_on_pool(RIG_OVERFLOW, 1, empty_pool(100, 128));
}

/* ---- The mailboxes ---- */

Test(queue, a_mailbox_admits_one_sender_at_a_time) {
    expect_under_each_seed((struct rig_args){.exercise = RIG_MAILBOX,
                                             .blocks = BLOCKS,
                                             .items = BLOCKS * (RIG_WARPS - 1) * RIG_ROUNDS * 2 * RIG_BATCH,
                                             .memory = allocate(NULL, BLOCKS * RIG_MAILBOX_BYTES)});
}

/* ---- The block's queue ---- */

Test(queue, a_block_queue_is_first_in_first_out_and_takes_what_fits) {
    expect_under_each_seed(
        (struct rig_args){.exercise = RIG_BLOCK_QUEUE_ORDER, .blocks = 1, .items = RIG_ROUNDS * 2 * RIG_BATCH});
}

Test(queue, a_block_queue_serves_all_its_warps) {
    expect_under_each_seed((struct rig_args){
        .exercise = RIG_BLOCK_QUEUE_CROWD, .blocks = BLOCKS, .items = WORKERS * RIG_ROUNDS * RIG_BATCH});
}

/* ---- The channel ---- */

Test(queue, a_channel_streams_words_across_the_wrap) {
    const uint32_t positions[] = {0, SWG_CHANNEL_POSITIONS - 100};
    for (size_t i = 0; i < COUNT_OF(positions); i++) {
        uint64_t memory[BLOCKS * (SWG_CHANNEL_HEADER_WORDS + RIG_CHANNEL_SIZE)] = {0};
        for (uint32_t block = 0; block < BLOCKS; block++)
            memcpy(swg_channel_at(memory, RIG_CHANNEL_SIZE, block).taken, &positions[i], sizeof positions[i]);
        expect_each_item_once((struct rig_args){.exercise = RIG_CHANNEL,
                                                .blocks = BLOCKS,
                                                .items = BLOCKS * RIG_ROUNDS * 32,
                                                .first_position = positions[i],
                                                .memory = allocate(memory, sizeof memory)},
                              i);
    }
}

Test(queue, a_channel_tells_a_word_from_zeros_and_from_the_lap_before) {
    const uint32_t positions[] = {0, 1, RIG_CHANNEL_SIZE, SWG_CHANNEL_POSITIONS, 1U << 31, ~0U};
    for (const uint32_t *at = positions; at < positions + COUNT_OF(positions); at++) {
        cr_expect(swg_channel_holds(swg_channel_pack(*at, 0), *at & SWG_CHANNEL_POSITIONS), "at %u", *at);
        cr_expect(!swg_channel_holds(0, *at), "at %u", *at);
        cr_expect(!swg_channel_holds(swg_channel_pack(*at - RIG_CHANNEL_SIZE, ~0U), *at), "at %u", *at);
        cr_expect(swg_channel_distance(*at, (*at + 5) & SWG_CHANNEL_POSITIONS) == 5, "at %u", *at);
    }
}
