/* An open job of bfs or sssp, which the peer shares. */
#ifndef PROCEDURES_PATHS_STATE_H
#define PROCEDURES_PATHS_STATE_H

#include "procedures/paths/graph.h"

struct paths_state {
    const struct paths_graph *graph;
    struct paths_graph generated; /* that graph, unless it is a file's */
    uint32_t source;
    struct paths_args args;
    uint64_t *peer_relaxations; /* on the device */
    uint32_t *got, *expected;   /* distances, on the host */
};

#endif
