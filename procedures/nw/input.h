/* The sequences and the scoring of one case, read once. */
#ifndef PROCEDURES_NW_INPUT_H
#define PROCEDURES_NW_INPUT_H

#include "common/params.h"
#include "procedures/nw/scoring.h"

/* A sequence as indices into the matrix. */
struct nw_sequence {
    const uint8_t *indices;
    uint32_t length;
};

struct nw_sequences {
    struct fasta fasta;
    struct nw_sequence *each; /* as many as fasta.count */
    uint8_t *indices;         /* fasta.residues of them, which `each` points into */
    uint32_t longest;
    struct fasta_record generated; /* with size=N, the one record */
};

struct nw_input {
    struct nw_sequences a, b;
    struct scoring scoring;
    int32_t gap;
};

/* Start from zeros, and free it even if this fails. Refuses input whose scores might not fit 32 bits. */
bool nw_input_read(const struct params *params, struct nw_input *input, struct problem *problem);
void nw_input_free(struct nw_input *input);

static inline size_t nw_pairs(const struct nw_input *input) { return input->a.fasta.count * input->b.fasta.count; }

static inline double nw_cells(const struct nw_input *input) {
    return (double)input->a.fasta.residues * (double)input->b.fasta.residues;
}

#endif
