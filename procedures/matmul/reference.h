/* Checks a product against fp64: whole rows, all of them when that is affordable, and a random projection of every
 * row, which takes no longer than reading the matrices. */
#ifndef PROCEDURES_MATMUL_REFERENCE_H
#define PROCEDURES_MATMUL_REFERENCE_H

#include <stdint.h>

#include "common/problem.h"

/* Row-major, with no padding. */
struct matmul_operands {
    size_t m, n, k;
    float *a;
    float *b;
    bool is_random; /* their rounding errors mostly cancel, which allows a far tighter tolerance */
};

struct matmul_expected {
    double value;
    double tolerance;
};

struct matmul_reference {
    size_t m, n;
    size_t exact_rows;                   /* spread evenly, and ending with the last */
    struct matmul_expected *entries;     /* exact_rows x n */
    float *signs;                        /* n */
    struct matmul_expected *projections; /* m: of each row of C on the signs */
};

/* Fills `values` with numbers from [-1, 1), and advances the generator's state, `random`. */
void matmul_draw(uint64_t *random, float *values, size_t count);

/* How many rows of C a second or two allow. */
size_t matmul_affordable_rows(const struct matmul_operands *operands);

/* False if memory ran out. Free the reference either way. */
bool matmul_reference_make(struct matmul_reference *reference, const struct matmul_operands *operands,
                           size_t exact_rows, uint64_t random);
bool matmul_reference_matches(const struct matmul_reference *reference, const float *c, size_t pitch,
                              struct problem *problem);
void matmul_reference_free(struct matmul_reference *reference);

#endif
