#include "procedures/nw/scoring.h"

#include <limits.h>
#include <string.h>

#include "common/formats/lines.h"
#include "common/formats/source.h"
#include "procedures/nw/scoring_built_in.h"
#include "procedures/nw/scoring_file.h"

static const char residue_letters[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZ*";
static const char base_letters[] = "ACGTUN";
/* Those that are no IUPAC code for a nucleotide. X, which masks either kind, is not among them. */
static const char protein_letters[] = "EFIJLOPQZ";

/* How often each letter occurs. */
struct census {
    size_t of[UCHAR_MAX + 1];
};

static struct census take_census(const struct fasta *fasta) {
    struct census census = {0};
    for (size_t i = 0; i < fasta->count; i++)
        for (size_t j = 0; j < fasta->records[i].length; j++)
            census.of[(unsigned char)fasta->records[i].residues[j]]++;
    return census;
}

static size_t count_of(const struct census *census, const char *letters) {
    size_t count = 0;
    for (; *letters; letters++)
        count += census->of[(unsigned char)*letters];
    return count;
}

/* Nine in ten are bases, or two in three if all the rest could be ambiguity codes. A typical protein has three in ten.
 */
static bool looks_like_nucleotides(const struct census *census) {
    const size_t bases = count_of(census, base_letters);
    const size_t all = count_of(census, residue_letters) - census->of['X'];
    return bases > 0 && (count_of(census, protein_letters) > 0 ? 10 * bases >= 9 * all : 3 * bases >= 2 * all);
}

const char *scoring_default(const struct fasta *a, const struct fasta *b) {
    const struct census of_a = take_census(a), of_b = take_census(b);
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

int scoring_index(const struct scoring *scoring, char letter) {
    const char *found = memchr(scoring->alphabet, letter, (size_t)scoring->letters);
    return found ? (int)(found - scoring->alphabet) : -1;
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
    const struct census census = take_census(fasta);
    int index_of[UCHAR_MAX + 1];
    for (int letter = 0; letter <= UCHAR_MAX; letter++)
        index_of[letter] = scoring_index(scoring, (char)letter);
    if (is_for_nucleotides(scoring) || looks_like_nucleotides(&census))
        equate_t_and_u(scoring, index_of);

    const char stand_in = stand_in_letter(scoring);
    char lacking[sizeof residue_letters] = "";
    for (const char *letter = residue_letters; *letter; letter++)
        if (census.of[(unsigned char)*letter] > 0 && index_of[(unsigned char)*letter] < 0) {
            lacking[strlen(lacking)] = *letter;
            index_of[(unsigned char)*letter] = scoring_index(scoring, stand_in);
        }
    if (*lacking && scoring_index(scoring, stand_in) < 0)
        return refuse_lacking(scoring, fasta, lacking, problem);
    if (*lacking)
        warn_user("%s: matrix %s lacks '%s'; scored as %c, %zu of %zu residues", fasta->path, scoring->name, lacking,
                  stand_in, count_of(&census, lacking), fasta->residues);

    for (size_t i = 0; i < fasta->count; i++)
        for (size_t j = 0; j < fasta->records[i].length; j++)
            *indices++ = (uint8_t)index_of[(unsigned char)fasta->records[i].residues[j]];
    return true;
}
