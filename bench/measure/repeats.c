#include "bench/measure/repeats.h"

#include <math.h>

static struct repeat_rule repeats_exactly(size_t count) {
    return (struct repeat_rule){.least = count, .convincing = count, .most = count, .budget_seconds = INFINITY};
}

struct repeat_rule repeats_rule(const struct measure_config *config, bool emulated) {
    static const struct repeat_rule on_gpu = {
        .least = 5, .convincing = 10, .most = 100, .small_spread = 0.02, .budget_seconds = 5, .patience_seconds = 0.25};
    /* An emulated time says little, so it gets less. */
    static const struct repeat_rule on_cpu = {
        .least = 3, .convincing = 3, .most = 10, .small_spread = 0.05, .budget_seconds = 1, .patience_seconds = 0.1};
    if (config->repeats > 0)
        return repeats_exactly(config->repeats);
    if (!config->is_benchmark)
        return repeats_exactly(1);
    return emulated ? on_cpu : on_gpu;
}

bool repeats_allow_more(const struct repeat_rule *rule, const struct result *result, double spent_seconds) {
    const size_t count = result->sample_count;
    return count < rule->most && (double)(count + 1) * result->median <= rule->budget_seconds &&
           (count < rule->least || spent_seconds < rule->patience_seconds);
}

bool repeats_have_settled(const struct repeat_rule *rule, const struct result *result) {
    return result->sample_count >= rule->convincing && result->spread <= rule->small_spread;
}
