/* The host side of the Task Bench patterns. */
#ifndef PROCEDURES_DELAY_GRAPH_H
#define PROCEDURES_DELAY_GRAPH_H

#include "common/params.h"
#include "procedures/delay/delay.h"

/* Empty if the shape is no pattern. */
struct pattern graph_of(const struct params *params);
uint64_t graph_task_count(enum delay_shape shape, struct pattern graph);

/* Every step has an output and a counter for each point. */
static inline size_t graph_output_bytes(struct pattern graph) {
    return pattern_index(graph, graph.steps, 0) * sizeof(uint64_t);
}
static inline size_t graph_counter_bytes(struct pattern graph) {
    return pattern_index(graph, graph.steps, 0) * sizeof(uint32_t);
}

/* Pushes the tasks that have no inputs. */
swg_status graph_push_sources(swg_program *program, size_t procedure, enum delay_shape shape, struct pattern graph);

#endif
