#include "bench/output/figures.h"

struct figures figures_of_inspection(const struct inspection *inspection) {
    const swg_program_info *info = &inspection->program;
    return (struct figures){{
        {"seconds", inspection->seconds, false},
        {"busy_seconds", info->busy_seconds, false},
        {"scheduling_seconds", info->scheduling_seconds, false},
        {"idle_seconds", info->idle_seconds, false},
        {"lane_use", info->lane_use, false},
        {"imbalance", info->imbalance, false},
        {"handovers", (double)info->handovers, true},
        {"queue_high_water", (double)inspection->queue_high_water, true},
        {"wait_p50_seconds", info->wait_p50_seconds, false},
        {"wait_p90_seconds", info->wait_p90_seconds, false},
        {"wait_p99_seconds", info->wait_p99_seconds, false},
        {"wait_max_seconds", info->wait_max_seconds, false},
    }};
}

struct figures figures_of_slices(const struct slices *slices, double budget_seconds) {
    return (struct figures){{
        {"budget_seconds", budget_seconds, false},
        {"count", (double)slices->count, true},
        {"median_seconds", slices->median_seconds, false},
        {"longest_seconds", slices->longest_seconds, false},
    }};
}
