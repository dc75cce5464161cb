#include "procedures/paths/graph.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

double paths_value(enum paths_metric metric, uint32_t word) {
    float real;
    memcpy(&real, &word, sizeof real);
    return word == PATHS_UNREACHED ? INFINITY : metric == PATHS_REAL ? (double)real : (double)word;
}

uint32_t paths_word(enum paths_metric metric, double value) {
    if (metric != PATHS_REAL)
        return value < PATHS_UNREACHED ? (uint32_t)value : PATHS_UNREACHED;
    const float real = value <= FLT_MAX ? (float)value : INFINITY;
    uint32_t word;
    memcpy(&word, &real, sizeof word);
    return word;
}

static enum paths_metric metric_of(const struct entries *entries) {
    for (size_t i = 0; i < entries->count; i++)
        if (entries->all[i].row != entries->all[i].column && entries->all[i].value != floor(entries->all[i].value))
            return PATHS_REAL;
    return PATHS_WHOLE;
}

/* Lists that a counting sort fills. The counts go two places after their vertices, so that the cursors lie one place
 * after, and end as the offsets. */
static bool allocate_lists(struct paths_graph *graph, size_t most_arcs) {
    graph->offsets = calloc((size_t)graph->vertices + 2, sizeof *graph->offsets);
    graph->arcs = calloc(most_arcs + 1, sizeof *graph->arcs);
    return graph->offsets && graph->arcs;
}

static void count_arc(struct paths_graph *graph, uint32_t from) { graph->offsets[(size_t)from + 2]++; }

static void place_cursors(struct paths_graph *graph) {
    for (size_t vertex = 0; vertex <= graph->vertices; vertex++)
        graph->offsets[vertex + 1] += graph->offsets[vertex];
    graph->arc_count = graph->offsets[(size_t)graph->vertices + 1];
}

static void put_arc(struct paths_graph *graph, uint32_t from, struct paths_arc arc) {
    graph->arcs[graph->offsets[from + 1]++] = arc;
}

static bool make_reversed(struct paths_graph *reversed, const struct entries *entries) {
    const bool mirrors = entries->symmetry != SYMMETRY_GENERAL;
    if (!allocate_lists(reversed, mirrors ? 2 * entries->count : entries->count))
        return false;
    for (size_t i = 0; i < entries->count; i++) {
        count_arc(reversed, entries->all[i].column);
        if (mirrors)
            count_arc(reversed, entries->all[i].row);
    }
    place_cursors(reversed);
    for (size_t i = 0; i < entries->count; i++) {
        const struct entry entry = entries->all[i];
        const uint32_t weight = reversed->metric == PATHS_HOPS ? 1 : paths_word(reversed->metric, fabs(entry.value));
        put_arc(reversed, entry.column, (struct paths_arc){entry.row, weight});
        if (mirrors)
            put_arc(reversed, entry.row, (struct paths_arc){entry.column, weight});
    }
    return true;
}

/* Reversing it once more sorts every list. */
static bool make_sorted(struct paths_graph *graph, const struct paths_graph *reversed) {
    if (!allocate_lists(graph, reversed->arc_count))
        return false;
    for (size_t i = 0; i < reversed->arc_count; i++)
        count_arc(graph, reversed->arcs[i].target);
    place_cursors(graph);
    for (uint32_t target = 0; target < graph->vertices; target++)
        for (uint32_t i = reversed->offsets[target]; i < reversed->offsets[target + 1]; i++)
            put_arc(graph, reversed->arcs[i].target, (struct paths_arc){target, reversed->arcs[i].weight});
    return true;
}

static void drop_loops_and_repeats(struct paths_graph *graph) {
    uint32_t kept = 0;
    for (uint32_t vertex = 0, i = 0; vertex < graph->vertices; vertex++) {
        const uint32_t first = kept;
        for (; i < graph->offsets[vertex + 1]; i++) {
            const struct paths_arc arc = graph->arcs[i];
            const bool is_repeat = kept > first && graph->arcs[kept - 1].target == arc.target;
            if (is_repeat && arc.weight < graph->arcs[kept - 1].weight)
                graph->arcs[kept - 1] = arc;
            else if (!is_repeat && arc.target != vertex)
                graph->arcs[kept++] = arc;
        }
        graph->offsets[vertex + 1] = kept;
        graph->highest_degree = kept - first > graph->highest_degree ? kept - first : graph->highest_degree;
    }
    graph->arc_count = kept;
}

bool paths_graph_make(struct paths_graph *graph, struct entries *entries, bool weighted, struct problem *problem) {
    *graph = (struct paths_graph){.metric = weighted ? metric_of(entries) : PATHS_HOPS, .vertices = entries->vertices};
    struct paths_graph reversed = *graph;
    graph->numbering = entries->numbering;
    entries->numbering.ids = NULL;
    bool ok = make_reversed(&reversed, entries);
    entries_free(entries);
    ok = ok && make_sorted(graph, &reversed);
    paths_graph_free(&reversed);
    if (ok)
        drop_loops_and_repeats(graph);
    else
        paths_graph_free(graph);
    return ok || out_of_memory(problem);
}

void paths_graph_free(struct paths_graph *graph) {
    free(graph->offsets);
    free(graph->arcs);
    free(graph->numbering.ids);
    *graph = (struct paths_graph){0};
}
