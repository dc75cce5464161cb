/* A graph for shortest paths: each vertex's arcs in the order of their targets, with no loops, and of repeated arcs
 * only the lightest. */
#ifndef PROCEDURES_PATHS_GRAPH_H
#define PROCEDURES_PATHS_GRAPH_H

#include "common/formats/graph/entries.h"
#include "procedures/paths/paths.h"

struct paths_graph {
    enum paths_metric metric;
    uint32_t vertices, arc_count, highest_degree;
    uint32_t *offsets; /* of each vertex's first arc, and of the end */
    struct paths_arc *arcs;
    struct numbering numbering;
};

/* An arc weighs its entry's magnitude, or 1 unless `weighted`. Frees the entries, as soon as it can.
 * On failure there is nothing to free. */
bool paths_graph_make(struct paths_graph *graph, struct entries *entries, bool weighted, struct problem *problem);
/* Accepts a zeroed one. */
void paths_graph_free(struct paths_graph *graph);

/* Of a weight or a distance; infinity for PATHS_UNREACHED. */
double paths_value(enum paths_metric metric, uint32_t word);
/* The other way, for a value that is not negative. A whole one that is too large becomes PATHS_UNREACHED. */
uint32_t paths_word(enum paths_metric metric, double value);

#endif
