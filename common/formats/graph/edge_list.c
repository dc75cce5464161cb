#include "common/formats/graph/edge_list.h"

#include <stdlib.h>

#include "common/formats/graph/renumber.h"
#include "common/splitmix.h"

enum { MOST_HEADINGS = 16 };

#define NO_COLUMN SIZE_MAX

static const struct edge_columns usual_columns = {0, 1, 2, 3};

static bool is_number(const struct fields *fields, size_t index) {
    double value = 0;
    return index < fields->count && index < MAX_FIELDS && field_real(&fields->at[index], &value);
}

/* A first arc with a slip in one id must not pass for a heading. */
static bool is_heading(const struct fields *fields) {
    return !is_number(fields, 0) && (!is_number(fields, 1) || !is_number(fields, fields->count - 1));
}

static size_t column_named(const struct fields *names, const char *words) {
    for (size_t i = 0; i < names->count && i < MAX_FIELDS; i++)
        if (field_is(&names->at[i], words))
            return i;
    return NO_COLUMN;
}

static void take_names(struct edge_list *list, const struct fields *names) {
    /* pandas and R put row numbers first, under no name. */
    const size_t first = names->at[0].length == 0 && names->count > 2;
    struct edge_columns *in_order = &list->columns;
    *in_order = (struct edge_columns){first, first + 1, first + 2, first + 3};
    const struct edge_columns named = {column_named(names, "source src from"), column_named(names, "target dst to"),
                                       column_named(names, "weight length distance cost"), names->count};
    const bool has_ids = named.from != NO_COLUMN && named.to != NO_COLUMN && named.count <= MAX_FIELDS;
    const bool ids_come_first = has_ids && named.from + named.to == in_order->from + in_order->to;
    if (ids_come_first) {
        in_order->from = named.from;
        in_order->to = named.to;
    }
    list->named = has_ids && (!ids_come_first || named.count > in_order->count) ? named : *in_order;
}

/* Names with spaces, such as "travel time", are more fields than there are columns, and so tell no places. */
static struct edge_columns columns_for(const struct edge_list *list, size_t first_arc_fields) {
    if (list->headings == 0)
        return usual_columns;
    return first_arc_fields == list->named.count ? list->named : list->columns;
}

static bool take_heading(struct edge_list *list, struct graph_reader *reader) {
    take_names(list, &reader->fields);
    return ++list->headings <= MOST_HEADINGS ||
           reader_refuse(reader, "no arc so far; an edge list's ids must be whole numbers, not '%.*s'",
                         FIELD_TEXT(&reader->fields.at[0]));
}

static bool keep_ids(struct edge_list *list, struct graph_reader *reader, uint64_t from, uint64_t to) {
    const struct entries *entries = reader->entries;
    if (list->capacity < entries->capacity) {
        uint64_t *ids = reallocarray(list->ids, entries->capacity, 2 * sizeof *ids);
        if (!ids)
            return out_of_memory(reader->problem);
        list->ids = ids;
        list->capacity = entries->capacity;
    }
    list->ids[2 * entries->count - 2] = from;
    list->ids[2 * entries->count - 1] = to;
    return true;
}

bool edge_list_line(struct edge_list *list, struct graph_reader *reader) {
    const size_t count = reader->fields.count;
    if (list->first_line) {
        list->fields += count;
    } else if (is_heading(&reader->fields)) {
        return take_heading(list, reader);
    } else {
        list->first_line = reader->line.number;
        list->columns = columns_for(list, count);
    }
    if (count < 2 || count > list->columns.count)
        return reader_refuse(reader,
                             "%zu field%s, where an edge list has two ids and perhaps a weight; "
                             "METIS adjacency lists are not read",
                             count, count == 1 ? "" : "s");
    size_t *first_such = count > list->columns.weight ? &list->weighted_line : &list->unweighted_line;
    *first_such = *first_such ? *first_such : reader->line.number;
    uint64_t from = 0, to = 0;
    return reader_whole(reader, list->columns.from, "id", &from) && reader_whole(reader, list->columns.to, "id", &to) &&
           reader_add(reader, 0, 0, list->columns.weight) && keep_ids(list, reader, from, to);
}

/* Lists of two or three neighbours look like arcs. But they match the first line's counts, and each other. */
static bool is_metis(const struct edge_list *list, const struct entries *entries) {
    const uint64_t vertices = list->ids[0], edges = list->ids[1];
    if (list->headings || vertices == 0 || entries->count != vertices + 1 || list->fields != 2 * edges)
        return false;
    uint64_t unmatched = 0;
    for (uint64_t vertex = 1; vertex <= vertices; vertex++) {
        const double third = entries->all[vertex].value;
        const uint64_t neighbours[] = {list->ids[2 * vertex], list->ids[2 * vertex + 1],
                                       third >= 1 && third <= (double)vertices ? (uint64_t)third : 0};
        if (neighbours[0] == vertex || neighbours[1] == vertex)
            return false;
        for (size_t i = 0; i < 3; i++)
            if (vertex != 1 && neighbours[i] != 1) /* a third field of 1 cannot be told from none */
                unmatched += splitmix(vertex << 32 | neighbours[i]) - splitmix(neighbours[i] << 32 | vertex);
    }
    return unmatched == 0;
}

/* Either may be meant. A line of counts is usual in programming contests, and in a matrix that has lost its banner. */
static void warn_of_likely_slips(const struct edge_list *list, const struct graph_reader *reader) {
    const struct entries *entries = reader->entries;
    const size_t others = entries->count - 1;
    const bool counts_arcs =
        list->ids[1] == others || (list->ids[0] == list->ids[1] && entries->all[0].value == (double)others);
    if (others > 1 && counts_arcs && entries->all[0].row + 2 >= entries->vertices)
        warn_user("%s, line %zu: read as an arc of an edge list, though it may count the vertices and arcs",
                  reader->line.path, list->first_line);
    else if (list->weighted_line && list->unweighted_line)
        warn_user("%s, line %zu: read as two ids and a weight of 1, though line %zu gives a weight", reader->line.path,
                  list->unweighted_line, list->weighted_line);
}

bool edge_list_finish(struct edge_list *list, struct graph_reader *reader) {
    if (!list->first_line)
        return reader_refuse(reader, "the file has no arcs%s",
                             list->headings ? "; an edge list's ids must be whole numbers" : "");
    if (is_metis(list, reader->entries)) {
        reader->line.number = list->first_line;
        return reader_refuse(reader, "this counts the vertices and edges of METIS adjacency lists, which are not read");
    }
    if (!renumber(list->ids, reader->entries, reader->problem))
        return false;
    warn_of_likely_slips(list, reader);
    return reader->entries->vertices <= ENTRIES_LIMIT ||
           reader_refuse(reader, "the vertices are past the limit of %d", ENTRIES_LIMIT);
}
