/* Dijkstra's algorithm on the host. */
#ifndef PROCEDURES_PATHS_REFERENCE_H
#define PROCEDURES_PATHS_REFERENCE_H

#include "procedures/paths/graph.h"

/* Fills in a distance for each vertex. Refuses a graph in which one overflows.
 *
 * A rounded sum never falls when a term rises, so in fp32 too every order of relaxations ends at these very words. */
bool paths_reference(const struct paths_graph *graph, uint32_t source, uint32_t *distances, struct problem *problem);

#endif
