#include "procedures/delay/graph.h"

struct pattern graph_of(const struct params *params) {
    struct pattern graph = {.points = (int32_t)params_count(params, "points"),
                            .steps = (int32_t)params_count(params, "steps"),
                            .radix = (int32_t)params_count(params, "radix"),
                            .fft_levels = 1};
    while (1 << graph.fft_levels < graph.points)
        graph.fft_levels++;
    return graph;
}

uint64_t graph_task_count(enum delay_shape shape, struct pattern graph) {
    uint64_t tasks = 0;
    for (int32_t step = 0; step < graph.steps; step++)
        tasks += (uint64_t)pattern_row(shape, graph, step).count;
    return tasks;
}

swg_status graph_push_sources(swg_program *program, size_t procedure, enum delay_shape shape, struct pattern graph) {
    swg_status status = SWG_OK;
    for (int32_t step = 0; step < graph.steps && status == SWG_OK; step++) {
        /* In every pattern, the tasks of a row that have no inputs lie at its end. */
        const struct pattern_span row = pattern_row(shape, graph, step);
        const int32_t end = row.first + row.count;
        int32_t point = end;
        while (point > row.first && pattern_inputs(shape, graph, step, point - 1).count == 0)
            point--;
        for (; point < end && status == SWG_OK; point++) {
            const struct delay_point source = delay_point_at(graph, step, point);
            status = swg_program_push(program, procedure, &source, sizeof source, 1);
        }
    }
    return status;
}
