/* A case's graph. A file is read when the case is validated; a generated graph is made only when it runs. */
#ifndef PROCEDURES_PATHS_INPUT_H
#define PROCEDURES_PATHS_INPUT_H

#include "procedures/paths/graph.h"
#include "procedures/workload.h"

enum paths_variant { PATHS_BFS, PATHS_SSSP };
enum paths_weights { PATHS_WEIGHTS_PLAIN, PATHS_WEIGHTS_ABS };

/* What is known of the graph before the case runs. For a generated one, the arcs and the degree are upper bounds. */
struct paths_outline {
    enum paths_metric metric;
    double vertices, arcs, highest_degree;
    uint32_t source;
};

/* Refuses a bad file, size or source, and sets the default source. */
bool paths_input_validate(struct workload_case *spec, struct problem *problem);
void paths_input_release(struct workload_case *spec);

/* These take a case that was validated. */
struct paths_outline paths_input_outline(const struct workload_case *spec);
/* The file's graph, or else `generated`, which it fills in and the caller frees. NULL is a failure. */
const struct paths_graph *paths_input_graph(const struct workload_case *spec, struct paths_graph *generated,
                                            struct problem *problem);

#endif
