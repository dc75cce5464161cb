#include "procedures/graphs/generators.h"

#include <math.h>
#include <stdlib.h>

#include "common/splitmix.h"

/* An edge, as the higher vertex and the lower. */
struct edge {
    uint32_t high, low;
};

static uint64_t key_of(struct edge edge) { return (uint64_t)edge.low << 32 | edge.high; }

static void add_edge(struct entries *entries, struct edge edge) {
    const uint64_t weight = 1 + splitmix(key_of(edge)) % GENERATOR_HEAVIEST;
    entries->all[entries->count++] = (struct entry){edge.high, edge.low, (double)weight};
}

struct generator_size generator_size(const struct generator *generator) {
    if (generator->kind == GENERATOR_RMAT) {
        const double vertices = ldexp(1, (int)generator->scale);
        return (struct generator_size){vertices, vertices * generator->degree, vertices};
    }
    const double vertices = pow(generator->side, generator->kind == GENERATOR_GRID ? 2 : 3);
    const double degree = generator->kind == GENERATOR_GRID ? 4 : generator->kind == GENERATOR_CUBE ? 6 : 26;
    return (struct generator_size){vertices, vertices * degree / 2, degree};
}

/* ---- Lattices ---- */

struct point {
    int64_t x, y, z;
};

enum { MOST_STEPS = 13 };

/* The steps to the neighbours with lower numbers. Returns how many there are. */
static size_t list_steps(enum generator_kind kind, struct point steps[MOST_STEPS]) {
    size_t count = 0;
    for (int64_t cell = 0; cell < MOST_STEPS; cell++) {
        const struct point step = {cell % 3 - 1, cell / 3 % 3 - 1, cell / 9 - 1};
        const bool is_straight = labs(step.x) + labs(step.y) + labs(step.z) == 1;
        if (is_straight || kind == GENERATOR_CUBE27)
            steps[count++] = step;
    }
    return count;
}

static void make_lattice(const struct generator *lattice, struct entries *entries) {
    struct point steps[MOST_STEPS];
    const size_t step_count = list_steps(lattice->kind, steps);
    const uint32_t side = lattice->side;
    for (uint32_t vertex = 0; vertex < entries->vertices; vertex++) {
        const struct point from = {vertex % side, vertex / side % side, vertex / side / side};
        for (const struct point *step = steps; step < steps + step_count; step++) {
            const struct point to = {from.x + step->x, from.y + step->y, from.z + step->z};
            if (to.x < 0 || to.x >= side || to.y < 0 || to.y >= side || to.z < 0)
                continue;
            const struct edge edge = {vertex, (uint32_t)((to.z * side + to.y) * side + to.x)};
            if (splitmix(~key_of(edge)) % 100 >= lattice->holes)
                add_edge(entries, edge);
        }
    }
}

/* ---- R-MAT ---- */

/* The random numbers of the shuffle and of the draws come from keys far apart. */
#define SHUFFLE_KEYS (UINT64_C(1) << 61)
#define DRAW_KEYS (UINT64_C(1) << 60)

enum { KEYS_PER_DRAW = 32 };

static void shuffle_labels(uint32_t *labels, uint32_t vertices) {
    for (uint32_t i = 0; i < vertices; i++)
        labels[i] = i;
    for (uint32_t left = vertices; left > 1; left--) {
        const uint64_t chosen = splitmix(SHUFFLE_KEYS + left - 1) % left;
        const uint32_t label = labels[chosen];
        labels[chosen] = labels[left - 1];
        labels[left - 1] = label;
    }
}

static void draw_edges(uint32_t scale, const uint32_t *labels, struct edge *edges, size_t draws) {
    /* For each per cent, its quadrant: the row's bit in the upper half, and the column's in the lower. */
    uint64_t quadrants[100];
    for (uint64_t percent = 0; percent < 100; percent++) {
        const uint64_t quadrant = (uint64_t)(percent >= 57) + (percent >= 57 + 19) + (percent >= 57 + 19 + 19);
        quadrants[percent] = quadrant / 2 << 32 | quadrant % 2;
    }
    for (size_t draw = 0; draw < draws; draw++) {
        uint64_t cell = 0;
        for (uint32_t level = 0; level < scale; level++)
            cell = 2 * cell + quadrants[splitmix(DRAW_KEYS + KEYS_PER_DRAW * draw + level) % 100];
        const uint32_t row = labels[cell >> 32], column = labels[(uint32_t)cell];
        edges[draw] = (struct edge){row > column ? row : column, row > column ? column : row};
    }
}

/* Groups the edges by their higher vertex. A repeat is then a lower vertex that this group has met already. */
static bool add_distinct(struct entries *entries, const struct edge *edges, size_t count) {
    uint32_t *next = calloc((size_t)entries->vertices + 1, sizeof *next);
    uint32_t *last_met_by = calloc((size_t)entries->vertices + 1, sizeof *last_met_by);
    uint32_t *lows = calloc(count + 1, sizeof *lows);
    const bool ok = next && last_met_by && lows;
    if (ok) {
        for (size_t i = 0; i < count; i++)
            next[edges[i].high + 1]++;
        for (uint32_t high = 0; high < entries->vertices; high++)
            next[high + 1] += next[high];
        for (size_t i = 0; i < count; i++)
            lows[next[edges[i].high]++] = edges[i].low;
        for (uint32_t high = 0, i = 0; high < entries->vertices; high++)
            for (; i < next[high]; i++)
                if (lows[i] != high && last_met_by[lows[i]] != high) {
                    last_met_by[lows[i]] = high;
                    add_edge(entries, (struct edge){high, lows[i]});
                }
    }
    free(next);
    free(last_met_by);
    free(lows);
    return ok;
}

static bool make_rmat(const struct generator *rmat, struct entries *entries) {
    const size_t draws = (size_t)entries->vertices * rmat->degree;
    uint32_t *labels = calloc(entries->vertices, sizeof *labels);
    struct edge *edges = calloc(draws + 1, sizeof *edges);
    bool ok = labels && edges;
    if (ok) {
        shuffle_labels(labels, entries->vertices);
        draw_edges(rmat->scale, labels, edges, draws);
        ok = add_distinct(entries, edges, draws);
    }
    free(labels);
    free(edges);
    return ok;
}

bool generator_run(const struct generator *generator, struct entries *entries, struct problem *problem) {
    const struct generator_size size = generator_size(generator);
    *entries = (struct entries){.vertices = (uint32_t)size.vertices, .symmetry = SYMMETRY_SYMMETRIC};
    if (!entries_reserve(entries, (size_t)size.edges, problem))
        return false;
    if (generator->kind != GENERATOR_RMAT) {
        make_lattice(generator, entries);
    } else if (!make_rmat(generator, entries)) {
        entries_free(entries);
        return out_of_memory(problem);
    }
    return true;
}
