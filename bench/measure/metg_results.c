#include "bench/measure/metg_results.h"

#include <stdlib.h>
#include <string.h>

uint64_t metg_workers(const struct workload_case *spec, uint64_t resident_threads) {
    const struct params *params = &spec->params;
    const uint64_t room = resident_threads / params_count(params, "width");
    uint64_t offered = room;
    if (strcmp(params_text(params, "shape"), "chain") == 0)
        offered = 1;
    else if (params_get(params, "points"))
        offered = params_count(params, "points");
    else if (params_get(params, "tasks"))
        offered = params_count(params, "tasks");
    return offered < room ? offered : room;
}

static struct metg_point point_of(const struct result *result) {
    return (struct metg_point){result->its, result->granularity, result->rate};
}

bool metg_results_add(struct metg_results *metg, const struct result *result, uint64_t *next_its,
                      struct problem *problem) {
    struct result *results = realloc(metg->results, (metg->count + 1) * sizeof *results);
    if (!results)
        return out_of_memory(problem);
    metg->results = results;
    struct result *kept = &results[metg->count++];
    *kept = *result;
    kept->workers = metg->workers;

    *next_its = 0;
    if (kept->outcome == OUTCOME_TIMED && kept->program.tasks > 0) {
        kept->granularity = kept->median * (double)metg->workers / (double)kept->program.tasks;
        metg->curve.points[metg->curve.count++] = point_of(kept);
        *next_its = metg_next_its(&metg->curve, kept->median);
    }
    kept->ends_curve = *next_its == 0;
    if (kept->ends_curve)
        metg->curve.count = 0;
    return true;
}

/* The curve of the contender whose results start at `first`; empty if one of them failed. Returns where they end. */
static size_t gather_curve(const struct metg_results *metg, size_t first, struct metg_curve *curve) {
    size_t end = first + 1;
    while (end < metg->count && !metg->results[end - 1].ends_curve)
        end++;
    curve->count = 0;
    for (size_t i = first; i < end && metg->results[end - 1].outcome == OUTCOME_TIMED; i++)
        curve->points[curve->count++] = point_of(&metg->results[i]);
    return end;
}

void metg_results_conclude(struct metg_results *metg) {
    struct metg_curve curve;
    double peak_rate = 0;
    for (size_t next = 0; next < metg->count;) {
        next = gather_curve(metg, next, &curve);
        peak_rate = metg_best_rate(&curve) > peak_rate ? metg_best_rate(&curve) : peak_rate;
    }
    for (size_t next = 0; next < metg->count;) {
        const size_t end = gather_curve(metg, next, &curve);
        for (; next < end; next++)
            metg->results[next].metg = metg_of(&curve, peak_rate);
    }
}
