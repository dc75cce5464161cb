#include "procedures/paths/reference.h"

#include <inttypes.h>
#include <stdlib.h>

/* A binary heap of vertices, each with its distance in the upper half of its key. */
struct heap {
    uint64_t *keys;
    uint32_t *places; /* of each vertex that is in it */
    uint32_t count;
};

static void set_key(struct heap *heap, size_t place, uint64_t key) {
    heap->keys[place] = key;
    heap->places[(uint32_t)key] = (uint32_t)place;
}

static void sift_up(struct heap *heap, size_t place, uint64_t key) {
    for (; place > 0 && key < heap->keys[(place - 1) / 2]; place = (place - 1) / 2)
        set_key(heap, place, heap->keys[(place - 1) / 2]);
    set_key(heap, place, key);
}

/* The hole sinks to a leaf, and the last key rises from there. */
static uint32_t take_nearest(struct heap *heap) {
    const uint32_t nearest = (uint32_t)heap->keys[0];
    const uint64_t last = heap->keys[--heap->count];
    size_t hole = 0;
    for (size_t child = 1; child < heap->count; hole = child, child = 2 * child + 1) {
        child += child + 1 < heap->count && heap->keys[child + 1] < heap->keys[child];
        set_key(heap, hole, heap->keys[child]);
    }
    sift_up(heap, hole, last);
    return nearest;
}

static void search(const struct paths_graph *graph, uint32_t source, uint32_t *distances, struct heap *heap) {
    memset(distances, 0xff, graph->vertices * sizeof *distances);
    distances[source] = 0;
    sift_up(heap, heap->count++, source);
    while (heap->count > 0) {
        const uint32_t vertex = take_nearest(heap);
        for (uint32_t i = graph->offsets[vertex]; i < graph->offsets[vertex + 1]; i++) {
            const uint32_t target = graph->arcs[i].target;
            const uint32_t offer = paths_extend(graph->metric, distances[vertex], graph->arcs[i].weight);
            if (offer >= distances[target])
                continue;
            const size_t place = distances[target] == PATHS_UNREACHED ? heap->count++ : heap->places[target];
            distances[target] = offer;
            sift_up(heap, place, (uint64_t)offer << 32 | target);
        }
    }
}

/* Only an overflow leaves the target of a reached vertex unreached. */
static bool check_overflow(const struct paths_graph *graph, const uint32_t *distances, struct problem *problem) {
    for (uint32_t vertex = 0; vertex < graph->vertices; vertex++) {
        if (distances[vertex] == PATHS_UNREACHED)
            continue;
        for (uint32_t i = graph->offsets[vertex]; i < graph->offsets[vertex + 1]; i++)
            if (distances[graph->arcs[i].target] == PATHS_UNREACHED)
                return refuse(problem, "the distance of vertex %" PRIu64 " overflows %s; scale the weights down",
                              numbering_id(&graph->numbering, graph->arcs[i].target),
                              graph->metric == PATHS_REAL ? "fp32" : "the limit for whole weights, 4294967294");
    }
    return true;
}

bool paths_reference(const struct paths_graph *graph, uint32_t source, uint32_t *distances, struct problem *problem) {
    struct heap heap = {calloc(graph->vertices, sizeof *heap.keys), calloc(graph->vertices, sizeof *heap.places), 0};
    const bool has_room = heap.keys && heap.places;
    if (has_room)
        search(graph, source, distances, &heap);
    free(heap.keys);
    free(heap.places);
    return has_room ? check_overflow(graph, distances, problem) : out_of_memory(problem);
}
