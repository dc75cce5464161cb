/* The .gr format of the ninth DIMACS challenge: "p sp VERTICES ARCS", and "a FROM TO WEIGHT" for each arc. */
#ifndef COMMON_FORMATS_GRAPH_DIMACS_H
#define COMMON_FORMATS_GRAPH_DIMACS_H

#include "common/formats/graph/reader.h"

/* Each takes the fields of a line that has any. */
bool dimacs_is_comment(const struct fields *fields);
/* Whether only such a file has this line. */
bool dimacs_shows(const struct fields *fields);
bool dimacs_line(struct graph_reader *reader);

#endif
