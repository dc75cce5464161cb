#include "procedures/graphs/choice.h"

#include "common/formats/graph/graph_file.h"

const char *const generator_names[] = {[GENERATOR_GRID] = "grid",
                                       [GENERATOR_CUBE] = "cube",
                                       [GENERATOR_CUBE27] = "cube27",
                                       [GENERATOR_RMAT] = "rmat",
                                       NULL};

struct generator chosen_generator(const struct params *params) {
    return (struct generator){
        .kind = (enum generator_kind)params_choice(params, "graph"),
        .side = (uint32_t)params_count(params, "side"),
        .holes = (uint32_t)params_count(params, "holes"),
        .scale = (uint32_t)params_count(params, "scale"),
        .degree = (uint32_t)params_count(params, "degree"),
    };
}

bool chosen_entries(const struct params *params, struct entries *entries, struct problem *problem) {
    const char *path = params_text(params, "file");
    if (!path) {
        const struct generator generator = chosen_generator(params);
        return generator_run(&generator, entries, problem);
    }
    if (!graph_file_read(path, entries, problem))
        return false;
    if (params_count(params, "undirected") && entries->symmetry == SYMMETRY_GENERAL)
        entries->symmetry = SYMMETRY_SYMMETRIC;
    return true;
}
