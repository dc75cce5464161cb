#include "bench/measure/result.h"

#include <string.h>

#include "common/quantile.h"

const char *outcome_name(enum outcome outcome) {
    static const char *const names[] = {[OUTCOME_TIMED] = "ok",
                                        [OUTCOME_WRONG_ANSWER] = "wrong answer",
                                        [OUTCOME_ERROR] = "error",
                                        [OUTCOME_NOT_APPLICABLE] = "not applicable"};
    return names[outcome];
}

const char *verdict_name(enum verdict verdict) {
    static const char *const names[] = {
        [VERDICT_PASSED] = "passed", [VERDICT_SKIPPED] = "skipped", [VERDICT_FAILED] = "failed"};
    return names[verdict];
}

struct workload_case case_with_its(const struct workload_case *spec, const struct options *options, uint64_t its) {
    struct workload_case copy = *spec;
    for (size_t i = 0; options->metg && i < copy.params.count; i++) {
        struct param_value *value = &copy.params.values[i];
        if (strcmp(value->param->name, "its") == 0) {
            value->set = its != 0;
            value->count = its;
        }
    }
    return copy;
}

void result_summarise(struct result *result) {
    size_t count = result->sample_count;
    double sorted[MAX_REPEATS];
    memcpy(sorted, result->samples, count * sizeof *sorted);
    result->median = median_of(sorted, count);
    if (result->median > 0) {
        result->spread =
            (quantile_of_sorted(sorted, count, 0.75) - quantile_of_sorted(sorted, count, 0.25)) / result->median;
        result->rate = result->answer.work / result->median;
    }
}
