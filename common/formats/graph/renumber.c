#include "common/formats/graph/renumber.h"

#include <stdlib.h>

enum { WORD_BITS = 64, DIGIT_BITS = 11, DIGITS = 1 << DIGIT_BITS };

static void set_end(struct entries *entries, size_t place, uint32_t vertex) {
    struct entry *entry = &entries->all[place / 2];
    *(place % 2 == 0 ? &entry->row : &entry->column) = vertex;
}

static bool allocate_ids(struct entries *entries) {
    entries->numbering.ids = calloc((size_t)entries->vertices + 1, sizeof *entries->numbering.ids);
    return entries->numbering.ids != NULL;
}

/* For ids that lie close: a bitmap of them, small enough for the cache. A vertex is the number of bits before its own.
 */
static bool rank_by_bitmap(const uint64_t *ids, uint64_t span, struct entries *entries) {
    const uint64_t first = entries->numbering.first, word_count = span / WORD_BITS + 1;
    struct {
        uint64_t bits;
        uint32_t before;
    } *words = calloc(word_count, sizeof *words);
    if (!words)
        return false;
    for (size_t i = 0; i < 2 * entries->count; i++)
        words[(ids[i] - first) / WORD_BITS].bits |= UINT64_C(1) << (ids[i] - first) % WORD_BITS;
    for (size_t i = 0; i < word_count; i++) {
        words[i].before = entries->vertices;
        entries->vertices += (uint32_t)__builtin_popcountll(words[i].bits);
    }
    for (size_t i = 0; i < 2 * entries->count; i++) {
        const uint64_t word = (ids[i] - first) / WORD_BITS, below = (UINT64_C(1) << (ids[i] - first) % WORD_BITS) - 1;
        set_end(entries, i, words[word].before + (uint32_t)__builtin_popcountll(words[word].bits & below));
    }
    const bool has_gaps = entries->vertices <= span, ok = !has_gaps || allocate_ids(entries);
    for (size_t i = 0, vertex = 0; ok && has_gaps && i < word_count; i++)
        for (uint64_t bits = words[i].bits; bits != 0; bits &= bits - 1)
            entries->numbering.ids[vertex++] = first + i * WORD_BITS + (uint64_t)__builtin_ctzll(bits);
    free(words);
    return ok;
}

struct __attribute__((packed)) mention {
    uint64_t offset; /* of the id, from the lowest */
    uint32_t place;  /* in `ids` */
};

static void sort_by_digit(const struct mention *from, struct mention *to, size_t count, unsigned shift) {
    size_t next[DIGITS + 1] = {0};
    for (size_t i = 0; i < count; i++)
        next[(from[i].offset >> shift) % DIGITS + 1]++;
    for (size_t digit = 0; digit < DIGITS; digit++)
        next[digit + 1] += next[digit];
    for (size_t i = 0; i < count; i++)
        to[next[(from[i].offset >> shift) % DIGITS]++] = from[i];
}

/* For ids that lie far apart: a radix sort, with more passes only for ids that take more of the file. */
static bool rank_by_sorting(const uint64_t *ids, uint64_t span, struct entries *entries) {
    const size_t count = 2 * entries->count;
    struct mention *both = calloc(2 * count + 1, sizeof *both);
    if (!both)
        return false;
    struct mention *sorted = both, *spare = both + count;
    for (size_t i = 0; i < count; i++)
        sorted[i] = (struct mention){ids[i] - entries->numbering.first, (uint32_t)i};
    for (unsigned shift = 0; shift < WORD_BITS && span >> shift != 0; shift += DIGIT_BITS) {
        struct mention *unsorted = sorted;
        sort_by_digit(unsorted, spare, count, shift);
        sorted = spare;
        spare = unsorted;
    }
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || sorted[i].offset != sorted[i - 1].offset)
            spare[entries->vertices++] = sorted[i];
        set_end(entries, sorted[i].place, entries->vertices - 1);
    }
    const bool ok = allocate_ids(entries);
    for (size_t vertex = 0; ok && vertex < entries->vertices; vertex++)
        entries->numbering.ids[vertex] = entries->numbering.first + spare[vertex].offset;
    free(both);
    return ok;
}

bool renumber(const uint64_t *ids, struct entries *entries, struct problem *problem) {
    uint64_t least = ids[0], most = ids[0];
    for (size_t i = 0; i < 2 * entries->count; i++) {
        least = ids[i] < least ? ids[i] : least;
        most = ids[i] > most ? ids[i] : most;
    }
    entries->numbering.first = least;
    const uint64_t span = most - least;
    const bool lie_close = span / WORD_BITS < entries->count;
    return (lie_close ? rank_by_bitmap : rank_by_sorting)(ids, span, entries) || out_of_memory(problem);
}
