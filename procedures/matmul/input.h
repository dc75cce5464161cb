/* Where the operands of matmul come from: two .npy files, or a seed. */
#ifndef PROCEDURES_MATMUL_INPUT_H
#define PROCEDURES_MATMUL_INPUT_H

#include "procedures/matmul/reference.h"

enum { MATMUL_LARGEST_SIDE = 1 << 30 };

/* Refuses shapes that do not match and a product that could overflow. Free the operands even if either fails. */
bool matmul_operands_read(struct matmul_operands *operands, const char *a_path, const char *b_path,
                          struct problem *problem);
/* The sizes are set already. Advances the generator's state, `random`. */
bool matmul_operands_draw(struct matmul_operands *operands, uint64_t *random, struct problem *problem);
void matmul_operands_free(struct matmul_operands *operands);

#endif
