#include "procedures/matmul/reference.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

/* The top bits of a linear congruential generator with Knuth's constants. */
void matmul_draw(uint64_t *random, float *values, size_t count) {
    uint64_t state = *random;
    for (size_t i = 0; i < count; i++) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        values[i] = (float)(int32_t)(state >> 40) * 0x1p-23F - 1;
    }
    *random = state;
}

/* An entry is charged 64 terms at least, which also bounds the memory. */
size_t matmul_affordable_rows(const struct matmul_operands *operands) {
    const double terms_per_row = (double)operands->n * fmax((double)operands->k, 64);
    if ((double)operands->m * terms_per_row <= 0x1p30)
        return operands->m;
    return (size_t)ceil(0x1p27 / terms_per_row);
}

/* The error allowed in an entry, as a share of the sum of its terms' magnitudes. In any order of summation, k roundings
 * lose at most (1 + u)^k - 1. With random signs they lose about u / 2 whatever k is, and 16 u still rules out TF32. */
static double relative_tolerance(const struct matmul_operands *operands) {
    const double roundings = (double)operands->k + 1;
    return fmin(expm1((operands->is_random ? fmin(roundings, 16) : roundings) * FLT_EPSILON / 2), FLT_MAX);
}

/* What terms too small for fp32 may add to that. */
static double underflow_tolerance(const struct matmul_operands *operands) { return (double)operands->k * FLT_TRUE_MIN; }

static size_t exact_row(const struct matmul_reference *reference, size_t index) {
    return (index + 1) * reference->m / reference->exact_rows - 1;
}

static void multiply_row(const struct matmul_operands *operands, size_t row, struct matmul_expected *entries) {
    for (size_t depth = 0; depth < operands->k; depth++) {
        const double a = operands->a[row * operands->k + depth];
        const float *b = operands->b + depth * operands->n;
        for (size_t column = 0; column < operands->n; column++) {
            entries[column].value += a * b[column];
            entries[column].tolerance += fabs(a * b[column]);
        }
    }
    const double relative = relative_tolerance(operands);
    for (size_t column = 0; column < operands->n; column++)
        entries[column].tolerance = entries[column].tolerance * relative + underflow_tolerance(operands);
}

/* C x = A (B x). The signs in x know nothing of a row's errors, so by Hoeffding's inequality these add up to more than
 * 8 times their Euclidean norm with a chance below 1e-13. The norms of B's rows bound that norm. */
static bool project(struct matmul_reference *reference, const struct matmul_operands *operands) {
    struct {
        double projection, norm;
    } *b_rows = calloc(operands->k, sizeof *b_rows);
    if (!b_rows)
        return false;
    for (size_t depth = 0; depth < operands->k; depth++) {
        double projection = 0;
        double squares = 0;
        for (size_t column = 0; column < operands->n; column++) {
            const double b = operands->b[depth * operands->n + column];
            projection += b * reference->signs[column];
            squares += b * b;
        }
        b_rows[depth].projection = projection;
        b_rows[depth].norm = sqrt(squares);
    }

    const double relative = 8 * relative_tolerance(operands);
    const double absolute = (double)operands->n * underflow_tolerance(operands);
    for (size_t row = 0; row < operands->m; row++) {
        double projection = 0;
        double norm = 0;
        for (size_t depth = 0; depth < operands->k; depth++) {
            const double a = operands->a[row * operands->k + depth];
            projection += a * b_rows[depth].projection;
            norm += fabs(a) * b_rows[depth].norm;
        }
        reference->projections[row] = (struct matmul_expected){projection, norm * relative + absolute};
    }
    free(b_rows);
    return true;
}

bool matmul_reference_make(struct matmul_reference *reference, const struct matmul_operands *operands,
                           size_t exact_rows, uint64_t random) {
    *reference = (struct matmul_reference){
        .m = operands->m,
        .n = operands->n,
        .exact_rows = exact_rows,
        .entries = calloc(exact_rows * operands->n, sizeof *reference->entries),
        .signs = calloc(operands->n, sizeof *reference->signs),
        .projections = calloc(operands->m, sizeof *reference->projections),
    };
    if (!reference->entries || !reference->signs || !reference->projections)
        return false;
    for (size_t i = 0; i < exact_rows; i++)
        multiply_row(operands, exact_row(reference, i), reference->entries + i * operands->n);
    matmul_draw(&random, reference->signs, operands->n);
    for (size_t column = 0; column < operands->n; column++)
        reference->signs[column] = copysignf(1, reference->signs[column]);
    return project(reference, operands);
}

/* False for a NaN. */
static bool is_near(double got, struct matmul_expected expected) {
    return fabs(got - expected.value) <= expected.tolerance;
}

bool matmul_reference_matches(const struct matmul_reference *reference, const float *c, size_t pitch,
                              struct problem *problem) {
    const struct matmul_expected *entry = reference->entries;
    for (size_t i = 0; i < reference->exact_rows; i++) {
        const size_t row = exact_row(reference, i);
        for (size_t column = 0; column < reference->n; column++, entry++)
            if (!is_near(c[row * pitch + column], *entry))
                return refuse(problem, "C[%zu][%zu] is %.9g, not within %.3g of %.9g", row, column,
                              c[row * pitch + column], entry->tolerance, entry->value);
    }
    for (size_t row = 0; row < reference->m; row++) {
        double sum = 0;
        for (size_t column = 0; column < reference->n; column++)
            sum += c[row * pitch + column] * reference->signs[column];
        const struct matmul_expected expected = reference->projections[row];
        if (!is_near(sum, expected))
            return refuse(problem, "row %zu of C projects to %.9g, not within %.3g of %.9g", row, sum,
                          expected.tolerance, expected.value);
    }
    return true;
}

void matmul_reference_free(struct matmul_reference *reference) {
    free(reference->entries);
    free(reference->signs);
    free(reference->projections);
}
