/* A line for each arc: two ids, and perhaps a weight. */
#ifndef COMMON_FORMATS_GRAPH_EDGE_LIST_H
#define COMMON_FORMATS_GRAPH_EDGE_LIST_H

#include "common/formats/graph/reader.h"

/* The fields that hold an arc's parts, and how many a line may have. */
struct edge_columns {
    size_t from, to, weight, count;
};

/* Start from zeros, and free `ids`. */
struct edge_list {
    struct edge_columns columns;
    struct edge_columns named; /* by the last heading; they hold only if the first arc has as many fields */
    size_t headings;           /* titles, and rows of column names */
    size_t first_line, weighted_line, unweighted_line; /* the first with an arc, and with such a one; else 0 */
    size_t fields;                                     /* on all lines but the first */
    uint64_t *ids;                                     /* two for each entry */
    size_t capacity;
};

/* Takes the fields of each line that has any. */
bool edge_list_line(struct edge_list *list, struct graph_reader *reader);
/* Gives the entries their vertices. */
bool edge_list_finish(struct edge_list *list, struct graph_reader *reader);

#endif
