/* Choosing and loading a substitution matrix, and residues as indices into it. */
#ifndef PROCEDURES_NW_SCORING_H
#define PROCEDURES_NW_SCORING_H

#include "common/formats/fasta.h"
#include "procedures/nw/scoring_matrix.h"

/* "NUC.4.4" if both look like nucleotides, else "BLOSUM62". */
const char *scoring_default(const struct fasta *a, const struct fasta *b);

/* BLOSUM62, NUC.4.4 or EDIT, in either case; anything else is the path of a file in NCBI's format. */
bool scoring_load(const char *name_or_path, struct scoring *scoring, struct problem *problem);
/* The same from a file's bytes. The path only labels messages and the result. */
bool scoring_parse(const void *bytes, size_t size, const char *path, struct scoring *scoring, struct problem *problem);

/* Writes fasta->residues indices, record after record with nothing between. In nucleotides U is T. A letter that the
   matrix lacks becomes X or N, with one warning a call; if the matrix lacks those too, the file is refused. */
bool scoring_encode(const struct scoring *scoring, const struct fasta *fasta, uint8_t *indices,
                    struct problem *problem);

#endif
