#include "procedures/matmul/input.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "common/formats/npy.h"

static bool read_matrix(const char *path, size_t *rows, size_t *columns, float **values, struct problem *problem) {
    struct npy_array array = {0};
    if (!npy_read(path, &array, problem))
        return false;
    *rows = array.rows;
    *columns = array.columns;
    *values = array.values;
    return (array.rows <= MATMUL_LARGEST_SIDE && array.columns <= MATMUL_LARGEST_SIDE) ||
           refuse(problem, "%s is %zu x %zu, and a side may be %d at most", path, array.rows, array.columns,
                  MATMUL_LARGEST_SIDE);
}

/* No partial sum in a row of C passes the sum over l of |A[row][l]| times the largest magnitude in row l of B. */
static bool stays_finite(const struct matmul_operands *operands, struct problem *problem) {
    float *largest = calloc(operands->k, sizeof *largest);
    if (!largest)
        return out_of_memory(problem);
    for (size_t depth = 0; depth < operands->k; depth++)
        for (size_t column = 0; column < operands->n; column++)
            largest[depth] = fmaxf(largest[depth], fabsf(operands->b[depth * operands->n + column]));

    bool finite = true;
    for (size_t row = 0; finite && row < operands->m; row++) {
        double bound = 0;
        for (size_t depth = 0; depth < operands->k; depth++)
            bound += fabs((double)operands->a[row * operands->k + depth] * largest[depth]);
        finite = bound <= FLT_MAX ||
                 refuse(problem, "row %zu of the product could reach %.3g, which overflows float32", row, bound);
    }
    free(largest);
    return finite;
}

bool matmul_operands_read(struct matmul_operands *operands, const char *a_path, const char *b_path,
                          struct problem *problem) {
    size_t b_rows = 0;
    if (!read_matrix(a_path, &operands->m, &operands->k, &operands->a, problem) ||
        !read_matrix(b_path, &b_rows, &operands->n, &operands->b, problem))
        return false;
    if (b_rows != operands->k)
        return refuse(problem,
                      "the shapes do not match: %s is %zu x %zu and %s is %zu x %zu, but b needs a row for each "
                      "column of a",
                      a_path, operands->m, operands->k, b_path, b_rows, operands->n);
    return stays_finite(operands, problem);
}

bool matmul_operands_draw(struct matmul_operands *operands, uint64_t *random, struct problem *problem) {
    operands->is_random = true;
    operands->a = malloc(operands->m * operands->k * sizeof *operands->a);
    operands->b = malloc(operands->k * operands->n * sizeof *operands->b);
    if (!operands->a || !operands->b)
        return out_of_memory(problem);
    matmul_draw(random, operands->a, operands->m * operands->k);
    matmul_draw(random, operands->b, operands->k * operands->n);
    return true;
}

void matmul_operands_free(struct matmul_operands *operands) {
    free(operands->a);
    free(operands->b);
    operands->a = operands->b = NULL;
}
