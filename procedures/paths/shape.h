/* The shape of a task: the parameters layout, lanes, unroll and piece. */
#ifndef PROCEDURES_PATHS_SHAPE_H
#define PROCEDURES_PATHS_SHAPE_H

#include "procedures/paths/input.h"

extern const char *const paths_layout_names[];

/* Gives those that the user left out the values that suit the graph. */
bool paths_shape_choose(struct params *params, const struct paths_outline *graph, struct problem *problem);

#endif
