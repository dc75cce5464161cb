#include "bench/measure/survey.h"

#include <stdlib.h>
#include <string.h>

bool survey_accepts(const struct workload_case *spec, const char *const *words, struct problem *problem) {
    if (!spec->workload->set_its)
        return refuse(problem, "--metg is defined for delay-fmads, not for %s", spec->workload->name);
    for (const char *const *word = words; *word; word++)
        if (strncmp(*word, "its=", strlen("its=")) == 0)
            return refuse(problem, "--metg chooses its by itself; leave out '%s'", *word);
    return params_count(&spec->params, "regs") > 0 || refuse(problem, "--metg needs work, and regs=0 has none");
}

uint64_t survey_workers(const struct workload_case *spec, uint64_t resident_threads) {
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

bool survey_add(struct survey *survey, const struct result *result, uint64_t *next_its, struct problem *problem) {
    struct result *results = realloc(survey->results, (survey->count + 1) * sizeof *results);
    if (!results)
        return out_of_memory(problem);
    survey->results = results;
    struct result *kept = &results[survey->count++];
    *kept = *result;
    kept->workers = survey->workers;

    *next_its = 0;
    if (kept->outcome == OUTCOME_TIMED && kept->program.tasks > 0) {
        kept->granularity = kept->median * (double)survey->workers / (double)kept->program.tasks;
        survey->curve.points[survey->curve.count++] = point_of(kept);
        *next_its = metg_next_its(&survey->curve, kept->median);
    }
    kept->ends_curve = *next_its == 0;
    if (kept->ends_curve)
        survey->curve.count = 0;
    return true;
}

/* Of the contender whose results start at `first`. Returns where they end. If one of them failed, the curve is empty.
 */
static size_t gather_curve(const struct survey *survey, size_t first, struct metg_curve *curve) {
    size_t end = first + 1;
    while (end < survey->count && !survey->results[end - 1].ends_curve)
        end++;
    curve->count = 0;
    for (size_t i = first; i < end && survey->results[end - 1].outcome == OUTCOME_TIMED; i++)
        curve->points[curve->count++] = point_of(&survey->results[i]);
    return end;
}

void survey_conclude(struct survey *survey) {
    struct metg_curve curve;
    double peak_rate = 0;
    for (size_t next = 0; next < survey->count;) {
        next = gather_curve(survey, next, &curve);
        peak_rate = metg_best_rate(&curve) > peak_rate ? metg_best_rate(&curve) : peak_rate;
    }
    for (size_t next = 0; next < survey->count;) {
        const size_t end = gather_curve(survey, next, &curve);
        for (; next < end; next++)
            survey->results[next].metg = metg_of(&curve, peak_rate);
    }
}

void survey_free(struct survey *survey) {
    free(survey->results);
    *survey = (struct survey){0};
}
