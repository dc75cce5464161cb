#include "procedures/paths/input.h"

#include <inttypes.h>
#include <stdlib.h>

#include "procedures/graphs/choice.h"

/* The cases of a sweep share a file's graph, so that a sweep over sources needs the memory of one. */
struct file_graph {
    struct paths_graph graph;
    const char *path; /* the user's word itself, which every case of one sweep borrows */
    bool undirected, weighted, has_negative;
    size_t users;
    struct file_graph *next;
};

static struct file_graph *file_graphs;

static bool is_weighted(const struct workload_case *spec) { return spec->workload->variant == PATHS_SSSP; }

static bool refuses_negative(const struct workload_case *spec) {
    return is_weighted(spec) && params_choice(&spec->params, "weights") != PATHS_WEIGHTS_ABS;
}

static bool read_file(const struct workload_case *spec, struct file_graph *file, struct problem *problem) {
    struct entries entries;
    if (!chosen_entries(&spec->params, &entries, problem))
        return false;
    file->has_negative = entries.negative_line != 0;
    if (!file->has_negative || !refuses_negative(spec))
        return paths_graph_make(&file->graph, &entries, file->weighted, problem);
    refuse(problem, "%s, line %zu: a negative weight%s; weights=abs takes the magnitudes", file->path,
           entries.negative_line, entries.symmetry == SYMMETRY_SKEW ? ", since the matrix is skew-symmetric" : "");
    entries_free(&entries);
    return false;
}

static bool take_file(struct workload_case *spec, const char *path, struct problem *problem) {
    const struct file_graph wanted = {.path = path,
                                      .undirected = params_count(&spec->params, "undirected") != 0,
                                      .weighted = is_weighted(spec),
                                      .users = 1,
                                      .next = file_graphs};
    for (struct file_graph *known = file_graphs; known; known = known->next) {
        if (known->path == path && known->undirected == wanted.undirected && known->weighted == wanted.weighted &&
            !(known->has_negative && refuses_negative(spec))) {
            known->users++;
            spec->input = known;
            return true;
        }
    }
    struct file_graph *file = malloc(sizeof *file);
    if (!file)
        return out_of_memory(problem);
    *file = wanted;
    if (!read_file(spec, file, problem)) {
        free(file);
        return false;
    }
    spec->input = file_graphs = file;
    return true;
}

void paths_input_release(struct workload_case *spec) {
    struct file_graph *file = spec->input;
    if (!file || --file->users > 0)
        return;
    struct file_graph **link = &file_graphs;
    while (*link != file)
        link = &(*link)->next;
    *link = file->next;
    paths_graph_free(&file->graph);
    free(file);
}

static struct numbering numbering_of(const struct workload_case *spec) {
    const struct file_graph *file = spec->input;
    return file ? file->graph.numbering : (struct numbering){0};
}

static bool find_source(const struct workload_case *spec, uint32_t vertices, uint32_t *source) {
    const struct numbering numbering = numbering_of(spec);
    return numbering_find(&numbering, vertices, params_count(&spec->params, "source"), source);
}

struct paths_outline paths_input_outline(const struct workload_case *spec) {
    const struct file_graph *file = spec->input;
    struct paths_outline outline;
    if (file) {
        const struct paths_graph *graph = &file->graph;
        outline = (struct paths_outline){graph->metric, graph->vertices, graph->arc_count, graph->highest_degree, 0};
    } else {
        const struct generator generator = chosen_generator(&spec->params);
        const struct generator_size size = generator_size(&generator);
        outline = (struct paths_outline){is_weighted(spec) ? PATHS_WHOLE : PATHS_HOPS, size.vertices, 2 * size.edges,
                                         size.highest_degree, 0};
    }
    find_source(spec, (uint32_t)outline.vertices, &outline.source);
    return outline;
}

bool paths_input_validate(struct workload_case *spec, struct problem *problem) {
    const char *path = params_text(&spec->params, "file");
    if (path && !take_file(spec, path, problem))
        return false;
    const struct numbering numbering = numbering_of(spec);
    params_default_count(&spec->params, "source", numbering.first);
    struct paths_outline outline = paths_input_outline(spec);
    if (!path && !entries_fit(outline.vertices, outline.arcs / 2, problem))
        return false;
    const uint32_t vertices = (uint32_t)outline.vertices;
    return find_source(spec, vertices, &outline.source) ||
           refuse(problem, "source %" PRIu64 " is no vertex of %s, whose ids go from %" PRIu64 " to %" PRIu64 "%s",
                  params_count(&spec->params, "source"), path ? path : "the graph", numbering.first,
                  numbering_id(&numbering, vertices - 1), numbering.ids ? ", with gaps" : "");
}

const struct paths_graph *paths_input_graph(const struct workload_case *spec, struct paths_graph *generated,
                                            struct problem *problem) {
    const struct file_graph *file = spec->input;
    if (file)
        return &file->graph;
    struct entries entries;
    const bool made = chosen_entries(&spec->params, &entries, problem) &&
                      paths_graph_make(generated, &entries, is_weighted(spec), problem);
    return made ? generated : NULL;
}
