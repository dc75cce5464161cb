/* The generated graphs, their lists for shortest paths, and Dijkstra's distances. Nothing here needs a device. */
#include "procedures/graphs/generators.h"
#include "procedures/paths/reference.h"
#include "tests/support/harness.h"

static struct problem problem;

static struct paths_graph generated(struct generator generator, bool weighted) {
    struct entries entries;
    struct paths_graph graph;
    cr_assert(generator_run(&generator, &entries, &problem));
    const size_t edges = entries.count;
    cr_assert(paths_graph_make(&graph, &entries, weighted, &problem));
    cr_expect(graph.arc_count == 2 * edges, "a generator gives no loops or repeats");
    const struct generator_size size = generator_size(&generator);
    cr_expect(graph.vertices == size.vertices && edges <= size.edges && graph.highest_degree <= size.highest_degree);
    return graph;
}

Test(graphs, lattices_have_their_edges) {
    static const struct {
        struct generator generator;
        uint32_t edges;
    } lattices[] = {
        {{GENERATOR_GRID, .side = 1}, 0},
        {{GENERATOR_GRID, .side = 5}, 2 * 5 * 4},
        {{GENERATOR_CUBE, .side = 5}, 3 * 25 * 4},
        {{GENERATOR_CUBE27, .side = 2}, 8 * 7 / 2},
        {{GENERATOR_CUBE27, .side = 5}, (13 * 13 * 13 - 125) / 2},
        {{GENERATOR_CUBE27, .side = 5, .holes = 100}, 0},
    };
    for (size_t i = 0; i < COUNT_OF(lattices); i++) {
        struct paths_graph graph = generated(lattices[i].generator, false);
        cr_expect(graph.arc_count == 2 * lattices[i].edges, "lattice %zu has %u arcs", i, graph.arc_count);
        paths_graph_free(&graph);
    }
}

/* The figures come from SciPy and NetworkX. */
Test(graphs, the_reference_gives_known_distances) {
    static const struct {
        struct generator generator;
        bool weighted;
        uint32_t source, reached, sum;
    } known[] = {
        {{GENERATOR_GRID, .side = 24}, true, 0, 576, 3866364},
        {{GENERATOR_GRID, .side = 31, .holes = 30}, true, 480, 931, 7003105},
        {{GENERATOR_RMAT, .scale = 9, .degree = 8}, true, 1, 417, 215249},
        {{GENERATOR_CUBE, .side = 8, .holes = 40}, false, 292, 510, 3560},
    };
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        struct paths_graph graph = generated(known[i].generator, known[i].weighted);
        uint32_t distances[1024], reached = 0, sum = 0;
        cr_assert(paths_reference(&graph, known[i].source, distances, &problem));
        for (uint32_t vertex = 0; vertex < graph.vertices; vertex++) {
            reached += distances[vertex] != PATHS_UNREACHED;
            sum += distances[vertex] != PATHS_UNREACHED ? distances[vertex] : 0;
        }
        cr_expect(reached == known[i].reached && sum == known[i].sum, "graph %zu: %u and %u", i, reached, sum);
        paths_graph_free(&graph);
    }
}
