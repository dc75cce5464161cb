/* From ids with gaps to vertices without, in time that is linear in the ids. */
#ifndef COMMON_FORMATS_GRAPH_RENUMBER_H
#define COMMON_FORMATS_GRAPH_RENUMBER_H

#include "common/formats/graph/entries.h"

/* `ids` has two for each entry, of which there is at least one. Sets the entries' rows, columns, vertices and
 * numbering. The vertices keep the order of their ids. */
bool renumber(const uint64_t *ids, struct entries *entries, struct problem *problem);

#endif
