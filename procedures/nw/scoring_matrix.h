/* A substitution matrix, and the two places that one comes from. */
#ifndef PROCEDURES_NW_SCORING_MATRIX_H
#define PROCEDURES_NW_SCORING_MATRIX_H

#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include "common/problem.h"

#define SCORING_PROTEINS "BLOSUM62"
#define SCORING_NUCLEOTIDES "NUC.4.4"
#define SCORING_EDIT "EDIT"

enum { SCORING_MAX_LETTERS = 32, SCORING_MAX_MAGNITUDE = 1000000 };

/* Owns no memory, so it can be copied. */
struct scoring {
    char name[256]; /* to show: a built-in name, or the file's path */
    int letters;
    char alphabet[SCORING_MAX_LETTERS + 1];
    /* [index of a's residue][index of b's]: row, then column. Need not be symmetric. 0 beyond `letters`. */
    int32_t scores[SCORING_MAX_LETTERS][SCORING_MAX_LETTERS];
    int32_t lowest, highest;
};

/* The index of an upper-case letter, or -1 if the matrix lacks it. */
static inline int scoring_index(const struct scoring *scoring, char letter) {
    const char *found = (const char *)memchr(scoring->alphabet, letter, (size_t)scoring->letters);
    return found ? (int)(found - scoring->alphabet) : -1;
}

/* Both fill in all but `lowest` and `highest`. This one returns whether the name, in either case, is one above. */
bool scoring_built_in(const char *name, struct scoring *scoring);
/* Closes the source; a NULL one has failed already. */
bool scoring_file_read(FILE *source, const char *path, struct scoring *scoring, struct problem *problem);

#endif
