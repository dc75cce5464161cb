/* matmul: ragged sizes against fp64, files in and out, bad input, and proof that its verification can fail. */
#include <math.h>
#include <stdlib.h>

#include "bench/baselines/peer.h"
#include "common/formats/npy.h"
#include "procedures/matmul/buffers.h"
#include "procedures/matmul/input.h"
#include "tests/support/harness.h"
#include "tests/support/open_case.h"
#include "tests/support/scratch.h"

TestSuite(matmul, .init = scratch_enter, .fini = scratch_leave);

/* The lists' lengths share no factor, so a longer walk meets every combination. */
static void walk_sizes(const char *policy, unsigned tile) {
    const unsigned rows[] = {1, tile - 1, tile, tile + 1, 2 * tile + 17, tile / 2 + 1, 2};
    const unsigned columns[] = {tile + 1, 1, 3, 4, 5, tile - 1, tile, 2 * tile + 2};
    const unsigned depths[] = {1, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 97, 130};
    for (unsigned i = 0; i < (harness_exhaustive() ? 120 : 30); i++) {
        struct open_case *opened = case_open(i, "matmul m=%u n=%u k=%u tile=%u", rows[i % COUNT_OF(rows)],
                                             columns[i % COUNT_OF(columns)], depths[i % COUNT_OF(depths)], tile);
        case_expect_right(opened, policy);
        case_close(opened);
    }
}

Test(matmul, is_right_either_side_of_every_edge) {
    walk_sizes("steal", 128);
    walk_sizes("fifo", 64);
    walk_sizes("steal", 32);
}

Test(matmul, is_right_over_several_bands_of_tiles) {
    struct open_case *opened = case_open(1, "matmul m=1100 n=70 k=5 tile=32");
    case_expect_right(opened, "steal");
    case_expect_right(opened, "grid");
    case_close(opened);
}

Test(matmul, the_baselines_are_right) {
    const struct peer *cublas = peer_find("cublas", "matmul");
    if (!harness_on_gpu() || !cublas)
        cr_skip_test("the baselines need a GPU and nvcc");
    walk_sizes("textbook", 32);
    if (cublas->obstacle(NULL))
        cr_skip_test("%s", cublas->obstacle(NULL));
    struct open_case *opened = case_open(1, "matmul m=257 n=131 k=1001");
    case_expect_right(opened, "cublas");
    case_close(opened);
}

/* ---- Files ---- */

static void write_matrix(const char *path, const float *values, size_t rows, size_t columns) {
    struct problem problem = {0};
    cr_assert(npy_write(path, values, rows, columns, columns, &problem), "%s", problem.text);
}

static void write_constant(const char *path, float value, size_t rows, size_t columns) {
    float *values = calloc(rows * columns, sizeof *values);
    cr_assert(values);
    for (size_t i = 0; i < rows * columns; i++)
        values[i] = value;
    write_matrix(path, values, rows, columns);
    free(values);
}

Test(matmul, multiplies_files_and_writes_the_product) {
    write_matrix("a.npy", (const float[]){1, 2, 3, 4, 5, 6}, 3, 2);
    write_matrix("b.npy", (const float[]){1, 0, -1, 2, 0.5F, 10}, 2, 3);
    static const float product[] = {5, 1, 19, 11, 2, 37, 17, 3, 55};
    struct open_case *opened = case_open(0, "matmul a=a.npy b=b.npy out=c.npy tile=32");
    case_expect_right(opened, "steal");
    struct problem problem = {0};
    struct npy_array c;
    cr_assert(opened->job.spec->workload->save(&opened->job, &problem) && npy_read("c.npy", &c, &problem), "%s",
              problem.text);
    cr_assert(c.rows == 3 && c.columns == 3);
    for (size_t i = 0; i < COUNT_OF(product); i++)
        cr_expect(c.values[i] == product[i], "entry %zu is %g", i, c.values[i]);
    npy_free(&c);
    case_close(opened);

    /* Rounding errors that all lean one way, terms that underflow, and nothing but zeros. */
    static const float constants[] = {0.1F, 1e-23F, 1e-21F, 0};
    for (size_t i = 0; i < COUNT_OF(constants); i++) {
        write_constant("a.npy", constants[i], 2, 3000);
        write_constant("b.npy", constants[i], 3000, 3);
        opened = case_open(i, "matmul a=a.npy b=b.npy tile=32");
        case_expect_right(opened, "steal");
        case_close(opened);
    }
}

Test(matmul, refuses_bad_input) {
    write_constant("wide.npy", 1e20F, 2, 3);
    write_constant("tall.npy", 1e20F, 3, 2);
    scratch_write("text.npy", BYTES("1 2\n3 4\n"));
    case_expect_refused("matmul a=wide.npy b=wide.npy", "wide.npy is 2 x 3 and wide.npy is 2 x 3");
    case_expect_refused("matmul a=wide.npy b=tall.npy", "overflows float32");
    case_expect_refused("matmul a=wide.npy b=text.npy", "text.npy");
    case_expect_refused("matmul a=absent.npy b=tall.npy", "absent.npy");
    case_expect_refused("matmul a=wide.npy", "b is missing");
    case_expect_refused("matmul b=tall.npy", "a is missing");
    case_expect_refused("matmul out=absent/c.npy", "absent/c.npy");
    case_expect_refused("matmul tile=48", "32, 64 or 128");
    case_expect_refused("matmul k=0", "k");
    case_expect_refused("matmul m=1M n=1M k=1", "GB of memory");
    case_expect_refused("matmul m=1Gi n=1Gi k=1Gi", "GB of memory");
}

/* ---- Verification ---- */

Test(matmul, verification_sees_an_entry_not_written_and_a_row_too_many) {
    struct open_case *opened = case_open(0, "matmul m=3 n=4 k=2 tile=32");
    const struct matmul_args *args = matmul_args_of(&opened->job);
    case_expect_right(opened, "steal");
    assert_ok(swg_runtime_zero(harness_runtime(), args->c + args->m * args->bc_pitch, sizeof(float)));
    case_expect_wrong(opened, "below the last row");
    cr_assert(opened->job.spec->workload->reset(&opened->job, NULL, &opened->result.remark));
    case_expect_wrong(opened, "C[0][0]");
    case_close(opened);
}

enum { SIDE = 40, DEPTH = 500 };

/* With the factors rounded to so many bits. */
static void multiply(const struct matmul_operands *operands, int bits, float c[SIDE * SIDE]) {
    const float scale = ldexpf(1, bits);
    for (size_t entry = 0; entry < SIDE * SIDE; entry++) {
        c[entry] = 0;
        for (size_t depth = 0; depth < DEPTH; depth++)
            c[entry] = fmaf(rintf(operands->a[entry / SIDE * DEPTH + depth] * scale) / scale,
                            rintf(operands->b[depth * SIDE + entry % SIDE] * scale) / scale, c[entry]);
    }
}

Test(matmul, the_sampled_check_sees_any_wrong_entry_and_tf32) {
    struct matmul_operands operands = {.m = SIDE, .n = SIDE, .k = DEPTH};
    struct matmul_reference reference;
    struct problem problem = {0};
    uint64_t random = 3;
    cr_assert(matmul_operands_draw(&operands, &random, &problem) &&
              matmul_reference_make(&reference, &operands, 2, random));

    float c[SIDE * SIDE];
    multiply(&operands, 24, c);
    cr_assert(matmul_reference_matches(&reference, c, SIDE, &problem), "%s", problem.text);
    for (size_t entry = 0; entry < SIDE * SIDE; entry++) {
        const float right = c[entry];
        c[entry] += entry % 2 == 0 ? 0.02F : NAN;
        cr_expect(!matmul_reference_matches(&reference, c, SIDE, &problem), "entry %zu", entry);
        c[entry] = right;
    }
    multiply(&operands, 11, c);
    cr_expect(!matmul_reference_matches(&reference, c, SIDE, &problem));

    cr_expect(matmul_affordable_rows(&(struct matmul_operands){.m = 1024, .n = 1024, .k = 1024}) == 1024);
    cr_expect(matmul_affordable_rows(&(struct matmul_operands){.m = 9, .n = 1 << 20, .k = 1024}) == 1);
    matmul_reference_free(&reference);
    matmul_operands_free(&operands);
}
