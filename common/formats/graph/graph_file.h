/* Graphs and sparse matrices in Matrix Market, DIMACS or edge-list files, told apart by what they hold.
 * docs/formats.md says what is accepted. */
#ifndef COMMON_FORMATS_GRAPH_GRAPH_FILE_H
#define COMMON_FORMATS_GRAPH_GRAPH_FILE_H

#include "common/formats/graph/entries.h"

/* Gives at least one vertex, and the entries in the file's order. The path may name a pipe.
 * On failure there is nothing to free. */
bool graph_file_read(const char *path, struct entries *entries, struct problem *problem);
/* The same from a file's bytes. The path only labels messages. */
bool graph_file_parse(const void *bytes, size_t size, const char *path, struct entries *entries,
                      struct problem *problem);

#endif
