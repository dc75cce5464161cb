/* The operations of <swingle/team.cuh> and the reducers, against plain loops on the host. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/device/teams.h"
#include "tests/support/harness.h"

static const char file[] = "tests/device/teams.cu";

#define NARROW_TEAMS                                                                                                   \
    NAMES("Operations<1>", "Operations<2>", "Operations<4>", "Operations<8>", "Operations<16>", "Operations<32>")
#define MIXED_TEAMS NAMES("Operations<4>", "Operations<64>", "Operations<96>", "Operations<1024>")
#define FOLDS NAMES("Fold<1>", "Fold<8>", "Fold<96>")

/* Knuth's MMIX generator, whose high bits are the good ones. */
static uint32_t draw(uint64_t *state) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*state >> 32);
}

static uint32_t width_of(const swg_program *program, size_t procedure) {
    swg_procedure_info info = {.size = sizeof info};
    assert_ok(swg_program_get_procedure_info(program, procedure, &info));
    return info.width;
}

static uint64_t seed_count(void) { return harness_on_gpu() || harness_exhaustive() ? 8 : 2; }

/* ---- Team operations ---- */

/* The tasks of one procedure. Its arrays on the device hold one stretch for each. */
struct batch {
    uint32_t width;
    uint32_t tile;
    size_t count;
    uint32_t *inputs;
    struct team_job *jobs;
};

static struct batch push_batch(swg_program *program, size_t procedure, uint64_t *random) {
    const uint32_t width = width_of(program, procedure);
    const size_t count = harness_on_gpu() ? 300 + 30000 / width : 5 + 300 / width;
    const uint32_t tile = width * TILE_ITEMS;
    const struct batch batch = {width, tile, count, calloc(count * tile, sizeof(uint32_t)),
                                calloc(count, sizeof(struct team_job))};
    cr_assert(batch.inputs && batch.jobs);
    for (size_t i = 0; i < count * tile; i++)
        batch.inputs[i] = draw(random);

    const uint32_t *inputs = harness_alloc(batch.inputs, count * tile * sizeof *inputs);
    uint32_t *copies = harness_alloc(NULL, count * tile * sizeof *copies);
    struct lane_results *results = harness_alloc(NULL, count * width * sizeof *results);
    const uint32_t edge_counts[] = {0, tile, UINT32_MAX};
    for (size_t i = 0; i < count; i++) {
        batch.jobs[i] = (struct team_job){.inputs = inputs + i * tile,
                                          .copy = copies + i * tile,
                                          .results = results + i * width,
                                          .rounds = 1 + (uint32_t)i % 3};
        batch.jobs[i].tile_count = i < COUNT_OF(edge_counts) ? edge_counts[i] : draw(random) % tile;
        batch.jobs[i].source_rank = draw(random) % width;
    }
    assert_ok(swg_program_push(program, procedure, batch.jobs, sizeof *batch.jobs, count));
    return batch;
}

static bool same_map(struct affine a, struct affine b) { return a.scale == b.scale && a.shift == b.shift; }

/* The first operation that gave some lane a wrong result, or NULL. */
static const char *wrong_collective(const struct team_job *job, uint32_t width, const uint32_t *inputs,
                                    const struct lane_results *lanes) {
    struct affine composed = {.scale = 1};
    uint64_t sum = 0;
    for (uint32_t rank = 0; rank < width; rank++) {
        composed = affine_then(composed, affine_of(inputs[rank]));
        sum += inputs[rank];
        if (!same_map(lanes[rank].scanned, composed) || lanes[rank].running_sum != (uint32_t)sum)
            return "team_scan";
    }
    for (uint32_t rank = 0; rank < width; rank++) {
        if (!same_map(lanes[rank].reduced, composed) || lanes[rank].half_sum != (double)sum / 2)
            return "team_reduce";
        if (!same_map(lanes[rank].broadcast, affine_of(inputs[job->source_rank])) ||
            lanes[rank].byte_broadcast != (inputs[width - 1] & 0xffU))
            return "team_broadcast";
    }
    return NULL;
}

static const char *wrong_transfer(const struct team_job *job, uint32_t width, const uint32_t *inputs,
                                  const struct lane_results *lanes, const uint32_t *copy) {
    for (uint32_t i = 0; i < width * TILE_ITEMS; i++) {
        if (lanes[i % width].items[i / width] != (i < job->tile_count ? inputs[i] : TILE_UNTOUCHED))
            return "team_load";
        if (copy[i] != (i < job->tile_count ? inputs[i] : 0))
            return "team_store";
    }
    return NULL;
}

/* The caller frees the copy. */
static void *take_from_device(void *memory, size_t bytes) {
    void *copy = malloc(bytes);
    cr_assert(copy != NULL);
    assert_ok(swg_runtime_download(harness_runtime(), copy, memory, bytes));
    swg_runtime_free(harness_runtime(), memory);
    return copy;
}

static void check_and_free_batch(struct batch batch, uint64_t seed) {
    struct lane_results *results = take_from_device(batch.jobs->results, batch.count * batch.width * sizeof *results);
    uint32_t *copies = take_from_device(batch.jobs->copy, batch.count * batch.tile * sizeof *copies);
    const char *wrong = NULL;
    size_t task = 0;
    for (; task < batch.count; task++) {
        const uint32_t *inputs = batch.inputs + task * batch.tile;
        const struct lane_results *lanes = results + task * batch.width;
        wrong = wrong_collective(&batch.jobs[task], batch.width, inputs, lanes);
        if (wrong == NULL)
            wrong = wrong_transfer(&batch.jobs[task], batch.width, inputs, lanes, copies + task * batch.tile);
        if (wrong != NULL)
            break;
    }
    cr_expect(wrong == NULL, "%s is wrong at width %u, in task %zu with seed %d", wrong, batch.width, task, (int)seed);
    swg_runtime_free(harness_runtime(), (void *)batch.jobs->inputs);
    free(results);
    free(copies);
    free(batch.inputs);
    free(batch.jobs);
}

static void check_operations(const char *const *procedures, const char *policy) {
    enum { MOST_PROCEDURES = 16 };
    swg_program *program =
        harness_program((struct harness_spec){.file = file, .procedures = procedures, .policy = policy});
    for (uint64_t seed = 0; seed < seed_count(); seed++) {
        uint64_t random = seed;
        struct batch batches[MOST_PROCEDURES];
        size_t count = 0;
        assert_ok(swg_program_clear(program));
        for (; procedures[count]; count++)
            batches[count] = push_batch(program, count, &random);
        assert_ok(harness_run(program, seed));
        for (size_t i = 0; i < count; i++)
            check_and_free_batch(batches[i], seed);
    }
    swg_program_destroy(program);
}

Test(team, narrow_widths) { check_operations(NARROW_TEAMS, NULL); }
Test(team, mixed_widths) { check_operations(MIXED_TEAMS, NULL); }
Test(team, whole_block) { check_operations(NAMES("Operations<160>"), NULL); }
Test(team, grid_baseline) { check_operations(NAMES("Operations<64>"), SWG_BASELINE_GRID); }

Test(team, every_wide_width) {
    enum { GROUP = 4, STRIDE = 1024 / GROUP };
    if (!harness_exhaustive())
        cr_skip_test("set SWINGLE_TEST_EXHAUSTIVE=1");
    for (int width = 32; width <= STRIDE; width += 32) {
        char names[GROUP][32];
        for (int i = 0; i < GROUP; i++)
            snprintf(names[i], sizeof names[i], "Operations<%d>", width + i * STRIDE);
        check_operations(NAMES(names[0], names[1], names[2], names[3]), NULL);
    }
}

/* ---- Reducers ---- */

struct fold_totals {
    uint64_t natural_sum, natural_min, natural_max;
    int64_t integer_sum, integer_min, integer_max;
    double real_sum, real_min, real_max;
};

static const struct fold_totals no_terms = {0, UINT64_MAX, 0, 0, INT64_MAX, INT64_MIN, 0, INFINITY, -INFINITY};

enum signs { BOTH_SIGNS, POSITIVE, NEGATIVE, SIGN_CHOICES };

/* Naturals use the top bit, and their sum wraps. Reals are eighths, whose sum is exact in any order. */
static struct fold_terms draw_terms(uint64_t *random, enum signs signs) {
    const bool negative = signs == BOTH_SIGNS ? draw(random) >> 31 : signs == NEGATIVE;
    const int64_t small = (int64_t)(1 + (draw(random) >> 12)) * (negative ? -1 : 1);
    return (struct fold_terms){*random, small * 1000003, (double)-small / 8};
}

static void add_terms(struct fold_totals *totals, struct fold_terms terms, uint32_t lanes) {
    totals->natural_sum += terms.natural * lanes;
    totals->natural_min = terms.natural < totals->natural_min ? terms.natural : totals->natural_min;
    totals->natural_max = terms.natural > totals->natural_max ? terms.natural : totals->natural_max;
    totals->integer_sum += terms.integer * lanes;
    totals->integer_min = terms.integer < totals->integer_min ? terms.integer : totals->integer_min;
    totals->integer_max = terms.integer > totals->integer_max ? terms.integer : totals->integer_max;
    totals->real_sum += terms.real * lanes;
    totals->real_min = fmin(totals->real_min, terms.real);
    totals->real_max = fmax(totals->real_max, terms.real);
}

static struct fold_totals push_terms(swg_program *program, size_t procedure, size_t count, enum signs signs,
                                     uint64_t *random) {
    struct fold_totals expected = no_terms;
    const uint32_t width = width_of(program, procedure);
    struct fold_terms *terms = calloc(count + 1, sizeof *terms);
    cr_assert(terms != NULL);
    for (size_t i = 0; i < count; i++) {
        terms[i] = draw_terms(random, signs);
        add_terms(&expected, terms[i], width);
    }
    assert_ok(swg_program_push(program, procedure, terms, sizeof *terms, count));
    free(terms);
    return expected;
}

static void expect_totals(const swg_program *program, size_t procedure, const struct fold_totals *expected,
                          uint64_t seed) {
    uint64_t got[sizeof *expected / sizeof(uint64_t)];
    uint64_t wanted[COUNT_OF(got)];
    memcpy(wanted, expected, sizeof wanted);
    assert_ok(swg_program_get_totals(program, procedure, got, sizeof got));
    for (size_t i = 0; i < COUNT_OF(got); i++)
        cr_expect(got[i] == wanted[i], "seed %d: reducer %zu of procedure %zu has the bits %#llx, not %#llx", (int)seed,
                  i, procedure, (unsigned long long)got[i], (unsigned long long)wanted[i]);
}

/* Each procedure in turn has no task, one task and many, and no run may see anything of the one before. */
Test(team, reducers) {
    const size_t counts[] = {0, 1, harness_on_gpu() ? 20000 : 100};
    swg_program *program = harness_program((struct harness_spec){.file = file, .procedures = FOLDS});
    for (uint64_t seed = 0; seed < COUNT_OF(counts) * SIGN_CHOICES; seed++) {
        uint64_t random = seed;
        struct fold_totals expected[COUNT_OF(FOLDS) - 1];
        assert_ok(swg_program_clear(program));
        for (size_t i = 0; i < COUNT_OF(expected); i++)
            expected[i] = push_terms(program, i, counts[(seed + i) % COUNT_OF(counts)],
                                     (enum signs)(seed / COUNT_OF(counts)), &random);
        assert_ok(harness_run(program, seed));
        for (size_t i = 0; i < COUNT_OF(expected); i++)
            expect_totals(program, i, &expected[i], seed);
    }
    swg_program_destroy(program);
}

/* ---- The CUB side, which otherwise only a GPU would compile ---- */

static void expect_to_compile(const char *const *procedures, int architecture) {
    const swg_program_config config = harness_config((struct harness_spec){.file = file, .procedures = procedures});
    swg_kernel_info kernel = {.size = sizeof kernel};
    const swg_status status = swg_compile(&config, architecture, &kernel);
    if (status == SWG_ERROR_UNAVAILABLE)
        cr_skip_test("%s", swg_last_error());
    cr_expect(status == SWG_OK, "sm_%d: %s", architecture, swg_last_error());
}

Test(team, compiles_for_a_gpu) {
    expect_to_compile(NAMES("Operations<1>", "Operations<8>", "Operations<96>", "Fold<1>"), 90);
    const int architectures[] = {75, 80, 90, 120};
    for (size_t i = 0; i < COUNT_OF(architectures) && harness_exhaustive(); i++) {
        expect_to_compile(NARROW_TEAMS, architectures[i]);
        expect_to_compile(MIXED_TEAMS, architectures[i]);
    }
}
