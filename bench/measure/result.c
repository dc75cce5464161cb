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
