#include <math.h>

#include "common/formats/graph/graph_file.h"
#include "procedures/paths/reference.h"
#include "tests/fuzz/fuzz.h"

/* A short file may declare many. */
enum { MOST_VERTICES = 4096 };

static void check_entries(const struct entries *entries) {
    assert(entries->vertices > 0 && entries->vertices <= ENTRIES_LIMIT);
    for (size_t i = 0; i < entries->count; i++) {
        const struct entry *entry = &entries->all[i];
        assert(entry->row < entries->vertices && entry->column < entries->vertices && isfinite(entry->value));
        assert(entry->value >= 0 || entries->negative_line > 0);
        uint32_t found = 0;
        const uint64_t id = numbering_id(&entries->numbering, entry->row);
        assert(numbering_find(&entries->numbering, entries->vertices, id, &found) && found == entry->row);
    }
}

/* The lists are sorted, and no arc offers a shorter path than the reference found. */
static void check_graph(const struct paths_graph *graph) {
    static uint32_t distances[MOST_VERTICES];
    struct problem problem = {0};
    assert(paths_reference(graph, 0, distances, &problem) || strstr(problem.text, "overflows"));
    assert(graph->offsets[0] == 0 && graph->offsets[graph->vertices] == graph->arc_count);
    for (uint32_t vertex = 0; vertex < graph->vertices; vertex++) {
        for (uint32_t i = graph->offsets[vertex]; i < graph->offsets[vertex + 1]; i++) {
            const struct paths_arc arc = graph->arcs[i];
            assert(arc.target != vertex && (i == graph->offsets[vertex] || arc.target > graph->arcs[i - 1].target));
            assert(distances[vertex] == PATHS_UNREACHED ||
                   distances[arc.target] <= paths_extend(graph->metric, distances[vertex], arc.weight));
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    struct problem problem = {0};
    struct entries entries;
    if (!graph_file_parse(bytes, size, FUZZ_PATH, &entries, &problem))
        return check_refusal(&problem);
    check_entries(&entries);
    if (entries.vertices <= MOST_VERTICES) {
        struct paths_graph graph;
        assert(paths_graph_make(&graph, &entries, true, &problem));
        check_graph(&graph);
        paths_graph_free(&graph);
    }
    entries_free(&entries);
    return 0;
}
