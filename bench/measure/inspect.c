#include "bench/measure/inspect.h"

#include <inttypes.h>

#include "bench/cli/file_name.h"
#include "bench/cli/interrupt.h"

bool inspection_is_wanted(const struct measure_config *config) { return config->activity || config->trace; }

/* "out.json" if the command has one trace; else such as "out.case2.steal.patience=0.json". */
static bool name_trace(const struct plan *plan, size_t case_number, const struct trial *trial, char name[PATH_MAX]) {
    struct result *result = trial->result;
    struct problem tag = {0}; /* for its appending */
    if (plan_case_count(plan) > 1)
        problem_append(&tag, ".case%zu", case_number);
    if (plan_case_count(plan) * plan->policy_results > 1) {
        const struct tuning *tuning = &result->tuning;
        problem_append(&tag, ".%s", result->policy);
        for (size_t i = 0; i < tuning->policy->tunable_count; i++)
            if (tuning->given[i])
                problem_append(&tag, ".%s=%" PRIu64, tuning->policy->tunables[i].name, tuning->values[i]);
    }
    return file_name_with_tag(trial->setting.config->trace, tag.text, name, &result->remark);
}

static bool write_trace(const struct plan *plan, size_t case_number, const struct trial *trial,
                        struct inspection *inspection) {
    struct result *result = trial->result;
    if (!name_trace(plan, case_number, trial, inspection->trace_file))
        return false;
    progress_show(trial->setting.progress, "%s, %s: writing the trace", result->spec->workload->name, result->policy);
    interrupt_defer();
    inspection->has_trace = succeeded(swg_program_write_trace(trial->program, inspection->trace_file), &result->remark);
    interrupt_allow();
    progress_clear(trial->setting.progress);
    const swg_program_info *info = &result->program;
    if (inspection->has_trace && info->trace_dropped > 0)
        warn_user("%s lacks %" PRIu64 " of %" PRIu64 " events; raise --trace-capacity, or trace a smaller case",
                  inspection->trace_file, info->trace_dropped, info->trace_events + info->trace_dropped);
    return inspection->has_trace;
}

void inspect(const struct plan *plan, size_t case_number, struct trial *trial, struct inspection *inspection) {
    const bool warms_up = trial->setting.config->is_benchmark && !trial->setting.emulated;
    const bool ran = trial_open(trial) && (!warms_up || trial_warm_up(trial)) && trial_sample(trial);
    const struct result *result = trial->result;
    inspection->has_activity = ran && trial->setting.config->activity;
    inspection->seconds = result->median;
    inspection->program = result->program;
    for (size_t i = 0; i < result->procedure_count; i++)
        if (result->procedures[i].info.queue_high_water > inspection->queue_high_water)
            inspection->queue_high_water = result->procedures[i].info.queue_high_water;
    trial_conclude(trial, ran && (!trial->setting.config->trace || write_trace(plan, case_number, trial, inspection)));
}
