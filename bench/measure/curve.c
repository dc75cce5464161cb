#include "bench/measure/curve.h"

/* A curve has a dozen points, and only the short runs among them are noisy. */
static size_t repeats_of_a_point(const struct trial *trial) {
    if (trial->setting.config->repeats > 0)
        return trial->setting.config->repeats;
    return trial->setting.emulated || trial->result->program.seconds > 0.01 ? 1 : 3;
}

/* One program serves every point, and the first warms it up for all. */
static bool measure_point(struct trial *trial, uint64_t *its) {
    struct result *result = trial->result;
    result->its = *its;
    if (!result->spec->workload->set_its(trial->setting.job, trial->program, *its, &result->remark) ||
        (*its == 1 && !trial_warm_up(trial)))
        return false;
    const size_t repeats = repeats_of_a_point(trial);
    while (result->sample_count < repeats)
        if (!trial_sample(trial))
            return false;
    result->outcome = OUTCOME_TIMED;
    return metg_results_add(trial->setting.metg, result, its, &result->remark);
}

void measure_curve(struct trial *trial) {
    bool went_well = trial_open(trial);
    for (uint64_t its = 1; went_well && its != 0;) {
        went_well = measure_point(trial, &its);
        if (trial->result->outcome == OUTCOME_TIMED)
            trial->result->outcome = OUTCOME_ERROR; /* the outcome if the next point fails */
        trial->result->sample_count = 0;
    }
    trial_conclude(trial, went_well);
}

bool measure_resident_threads(const struct measurement *measurement, struct kernel_size size, uint64_t *threads,
                              struct problem *problem) {
    const struct workload_case *spec = measurement->job->spec;
    struct recipe recipe = {0};
    spec->workload->compose(spec, &recipe);
    swg_program_config config = recipe_config(&recipe);
    config.policy = spec->workload->default_policy;
    config.queue_capacity = 1; /* it will not run */
    apply_size(size, &config);

    swg_program *program = NULL;
    swg_program_info info = {.size = sizeof info};
    swg_procedure_info procedure = {.size = sizeof procedure};
    const bool known = succeeded(swg_program_create(measurement->job->runtime, &config, &program), problem) &&
                       succeeded(swg_program_get_info(program, &info), problem) &&
                       succeeded(swg_program_get_procedure_info(program, 0, &procedure), problem);
    swg_program_destroy(program);
    const bool counts_warps = size.in_workers && procedure.width <= 32;
    *threads = counts_warps ? (uint64_t)info.workers * 32 : (uint64_t)info.blocks * info.block_threads;
    return known;
}
