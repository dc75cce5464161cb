/* Substitution matrices, and residues as indices into them. */
#ifndef PROCEDURES_NW_SCORING_H
#define PROCEDURES_NW_SCORING_H

#include <stddef.h>
#include <stdint.h>

#include "common/formats/fasta.h"
#include "common/problem.h"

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

/* "NUC.4.4" if both look like nucleotides, else "BLOSUM62". */
const char *scoring_default(const struct fasta *a, const struct fasta *b);

/* BLOSUM62, NUC.4.4 or EDIT, in either case; anything else is the path of a file in NCBI's format. */
bool scoring_load(const char *name_or_path, struct scoring *scoring, struct problem *problem);
/* The same from a file's bytes. The path only labels messages and the result. */
bool scoring_parse(const void *bytes, size_t size, const char *path, struct scoring *scoring, struct problem *problem);

/* The index of an upper-case letter, or -1 if the matrix lacks it. */
int scoring_index(const struct scoring *scoring, char letter);

/* Writes fasta->residues indices, record after record with nothing between. In nucleotides U is T. A letter that the
   matrix lacks becomes X or N, with one warning a call; if the matrix lacks those too, the file is refused. */
bool scoring_encode(const struct scoring *scoring, const struct fasta *fasta, uint8_t *indices,
                    struct problem *problem);

#endif
