#include "procedures/nw/scoring.h"

#include <limits.h>
#include <string.h>

#include "common/formats/lines.h"
#include "common/formats/source.h"

static const char residue_letters[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZ*";
static const char base_letters[] = "ACGTUN";
/* Those that are no IUPAC code for a nucleotide. X, which masks either kind, is not among them. */
static const char protein_letters[] = "EFIJLOPQZ";

struct letter_counts {
    size_t of[UCHAR_MAX + 1];
};

static struct letter_counts count_letters(const struct fasta *fasta) {
    struct letter_counts counts = {0};
    for (size_t i = 0; i < fasta->count; i++)
        for (size_t j = 0; j < fasta->records[i].length; j++)
            counts.of[(unsigned char)fasta->records[i].residues[j]]++;
    return counts;
}

static size_t count_of(const struct letter_counts *counts, const char *letters) {
    size_t count = 0;
    for (; *letters; letters++)
        count += counts->of[(unsigned char)*letters];
    return count;
}

/* 9 in 10 are bases, or 2 in 3 if all the rest could be ambiguity codes. A typical protein has 3 in 10. */
static bool looks_like_nucleotides(const struct letter_counts *counts) {
    const size_t bases = count_of(counts, base_letters);
    const size_t all = count_of(counts, residue_letters) - counts->of['X'];
    return bases > 0 && (count_of(counts, protein_letters) > 0 ? 10 * bases >= 9 * all : 3 * bases >= 2 * all);
}

const char *scoring_default(const struct fasta *a, const struct fasta *b) {
    const struct letter_counts of_a = count_letters(a), of_b = count_letters(b);
    return looks_like_nucleotides(&of_a) && looks_like_nucleotides(&of_b) ? SCORING_NUCLEOTIDES : SCORING_PROTEINS;
}

static bool find_extremes(struct scoring *scoring) {
    scoring->lowest = scoring->highest = scoring->scores[0][0];
    for (int row = 0; row < scoring->letters; row++)
        for (int column = 0; column < scoring->letters; column++) {
            const int32_t score = scoring->scores[row][column];
            scoring->lowest = score < scoring->lowest ? score : scoring->lowest;
            scoring->highest = score > scoring->highest ? score : scoring->highest;
        }
    return true;
}

bool scoring_load(const char *name_or_path, struct scoring *scoring, struct problem *problem) {
    if (scoring_built_in(name_or_path, scoring))
        return find_extremes(scoring);
    FILE *source = source_open(name_or_path, problem);
    if (!source)
        return problem_append(problem, "; the built-in matrices are " SCORING_PROTEINS ", " SCORING_NUCLEOTIDES
                                       " and " SCORING_EDIT);
    return scoring_file_read(source, name_or_path, scoring, problem) && find_extremes(scoring);
}

bool scoring_parse(const void *bytes, size_t size, const char *path, struct scoring *scoring, struct problem *problem) {
    return scoring_file_read(source_open_bytes(bytes, size, problem), path, scoring, problem) && find_extremes(scoring);
}

static bool is_for_nucleotides(const struct scoring *scoring) { return !strpbrk(scoring->alphabet, protein_letters); }

/* A file that scores T and U separately is taken at its word. EDIT has both only because it has every letter. */
static void equate_t_and_u(const struct scoring *scoring, int *index_of) {
    if (index_of['T'] < 0)
        index_of['T'] = index_of['U'];
    else if (index_of['U'] < 0 || strcmp(scoring->name, SCORING_EDIT) == 0)
        index_of['U'] = index_of['T'];
}

/* In a matrix for proteins N is asparagine, and cannot stand in. */
static char stand_in_letter(const struct scoring *scoring) {
    return is_for_nucleotides(scoring) && scoring_index(scoring, 'N') >= 0 ? 'N' : 'X';
}

static bool refuse_lacking(const struct scoring *scoring, const struct fasta *fasta, const char *lacking,
                           struct problem *problem) {
    const struct fasta_record *record = fasta->records;
    while (record->residues[strcspn(record->residues, lacking)] == '\0')
        record++;
    const size_t at = strcspn(record->residues, lacking);
    return refuse_line(problem, &(struct line){.path = fasta->path, .number = record->line},
                       "residue %zu of '%.80s' is '%c', which matrix %s lacks, with no %s to stand in for it", at + 1,
                       record->name, record->residues[at], scoring->name, is_for_nucleotides(scoring) ? "N" : "X");
}

bool scoring_encode(const struct scoring *scoring, const struct fasta *fasta, uint8_t *indices,
                    struct problem *problem) {
    const struct letter_counts counts = count_letters(fasta);
    int index_of[UCHAR_MAX + 1];
    for (int letter = 0; letter <= UCHAR_MAX; letter++)
        index_of[letter] = scoring_index(scoring, (char)letter);
    if (is_for_nucleotides(scoring) || looks_like_nucleotides(&counts))
        equate_t_and_u(scoring, index_of);

    const char stand_in = stand_in_letter(scoring);
    char lacking[sizeof residue_letters] = "";
    for (const char *letter = residue_letters; *letter; letter++)
        if (counts.of[(unsigned char)*letter] > 0 && index_of[(unsigned char)*letter] < 0) {
            lacking[strlen(lacking)] = *letter;
            index_of[(unsigned char)*letter] = scoring_index(scoring, stand_in);
        }
    if (*lacking && scoring_index(scoring, stand_in) < 0)
        return refuse_lacking(scoring, fasta, lacking, problem);
    if (*lacking)
        warn_user("%s: matrix %s lacks '%s'; scored as %c, %zu of %zu residues", fasta->path, scoring->name, lacking,
                  stand_in, count_of(&counts, lacking), fasta->residues);

    for (size_t i = 0; i < fasta->count; i++)
        for (size_t j = 0; j < fasta->records[i].length; j++)
            *indices++ = (uint8_t)index_of[(unsigned char)fasta->records[i].residues[j]];
    return true;
}
