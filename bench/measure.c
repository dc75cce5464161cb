#include "bench/measure.h"

#include <stdlib.h>

#include "bench/host_clock.h"
#include "bench/interrupt.h"
#include "bench/lineup.h"

enum { HURRIED_SECONDS = 3 };

/* What runs the job: one of the two. */
struct engine {
    swg_program *program;
    struct peer_run *peer_run;
};

static bool runs_in_waves(const struct result *result) {
    return !result->tuning.policy && baseline_runs_in_waves(result->policy);
}

/* A wave baseline that nobody asked for must not hold up a sweep: a long chain takes it microseconds a task. */
static bool is_hurried(const struct options *options, const struct result *result) {
    return runs_in_waves(result) && !options->policies && options->timeout_seconds == 0;
}

/* Whether the error says only that this baseline does not suit the device or the case. If so, the remark explains. */
static bool excuse(const struct options *options, struct result *result) {
    struct problem *remark = &result->remark;
    if (!runs_in_waves(result) || result->outcome != OUTCOME_ERROR)
        return false;
    if (remark->status == SWG_ERROR_TIMEOUT && is_hurried(options, result)) {
        *remark = (struct problem){0};
        problem_append(remark, "it takes over %d s; name it with --policy to wait for it", HURRIED_SECONDS);
        return true;
    }
    /* A wave holds a whole level of a tree, where a policy would go depth first. */
    return remark->status == SWG_ERROR_UNAVAILABLE ||
           (remark->status == SWG_ERROR_QUEUE_FULL && options->queue_capacity == 0);
}

static bool create_program(const struct measurement *measurement, const struct recipe *recipe, swg_program **program,
                           struct result *result) {
    swg_program_config config = recipe_config(recipe);
    config.policy = result->tuning.policy ? policy_source(result->tuning.policy) : result->policy;
    config.queue_capacity = measurement->options->queue_capacity;
    if (result->blocks > 0 || !result->tuning.policy) /* a recipe's blocks are for a resident kernel */
        config.blocks = result->blocks;

    double start = host_seconds();
    swg_status status = swg_program_create(measurement->job->runtime, &config, program);
    result->create_seconds = host_seconds() - start;
    return succeeded(status, &result->remark);
}

static bool run_program(const struct options *options, swg_program *program, struct result *result) {
    swg_run_config config = {.size = sizeof config,
                             .timeout_seconds =
                                 is_hurried(options, result) ? HURRIED_SECONDS : options->timeout_seconds,
                             .seed = options->seed};
    result->program.size = sizeof result->program;
    return succeeded(swg_program_start(program, &config), &result->remark) &&
           succeeded(interrupt_wait(program), &result->remark) &&
           succeeded(swg_program_get_info(program, &result->program), &result->remark);
}

static bool execute(const struct measurement *measurement, struct engine engine, struct result *result) {
    struct job *job = measurement->job;
    const struct options *options = measurement->options;
    const struct workload *workload = job->spec->workload;
    struct problem *problem = &result->remark;
    if (interrupt_requested())
        return false;
    if (workload->reset && !workload->reset(job, problem))
        return false;
    const bool ran = engine.program
                         ? run_program(options, engine.program, result)
                         : peer_time(measurement->peer, engine.peer_run,
                                     options->timeout_seconds > 0 ? options->timeout_seconds : DEFAULT_TIMEOUT_SECONDS,
                                     &result->program.seconds, problem);
    return ran && workload->collect(job, engine.program, &result->answer, problem);
}

static bool execute_and_verify(const struct measurement *measurement, struct engine engine, struct result *result) {
    result->remark = (struct problem){0};
    if (!execute(measurement, engine, result))
        return false;
    result->verdict = result->spec->workload->verify(measurement->job, &result->remark);
    if (result->verdict == VERDICT_FAILED)
        result->outcome = OUTCOME_WRONG_ANSWER;
    return result->verdict != VERDICT_FAILED;
}

/* As many runs as fit a few seconds. An emulated time says little, so it gets less. */
static size_t default_repeats(bool emulated, double seconds_per_run) {
    size_t repeats = emulated ? 3 : 10;
    double budget_seconds = emulated ? 1 : 5;
    while (repeats > 1 && (double)repeats * seconds_per_run > budget_seconds)
        repeats--;
    return repeats;
}

/* A curve has a dozen points, and only the short runs among them are noisy. */
static size_t repeats_of_a_point(bool emulated, double seconds_per_run) {
    return emulated || seconds_per_run > 0.01 ? 1 : 3;
}

static bool take_samples(const struct measurement *measurement, struct engine engine, struct result *result) {
    const char *workload = result->spec->workload->name;
    size_t repeats = 1;
    if (measurement->options->command == COMMAND_BENCH && result->sample_count == 0) {
        progress_show(measurement->progress, "%s, %s: warming up", workload, result->policy);
        if (!execute_and_verify(measurement, engine, result))
            return false;
        repeats = default_repeats(measurement->emulated, result->program.seconds);
    }
    if (measurement->survey)
        repeats = repeats_of_a_point(measurement->emulated, result->program.seconds);
    result->sample_count = 0;
    if (measurement->options->repeats > 0)
        repeats = measurement->options->repeats;

    for (size_t i = 0; i < repeats; i++) {
        progress_show(measurement->progress, "%s, %s: run %zu of %zu", workload, result->policy, i + 1, repeats);
        if (!execute_and_verify(measurement, engine, result))
            return false;
        result->samples[i] = result->program.seconds;
    }
    /* Set only now, so that a policy that went wrong even once has no time. */
    result->sample_count = repeats;
    result_summarise(result);
    return true;
}

static bool read_counters(const struct recipe *recipe, const swg_program *program, struct result *result) {
    for (size_t i = 0; i < recipe->procedure_count; i++) {
        struct procedure_result *procedure = &result->procedures[i];
        *procedure = (struct procedure_result){.name = recipe->procedures[i], .info.size = sizeof procedure->info};
        if (!succeeded(swg_program_get_procedure_info(program, i, &procedure->info), &result->remark))
            return false;
    }
    result->procedure_count = recipe->procedure_count;
    return true;
}

/* One program serves every point, and the first warms it up for all. */
static bool trace_curve(const struct measurement *measurement, const struct recipe *recipe, swg_program *program,
                        struct result *result) {
    for (uint64_t its = 1; its != 0;) {
        result->its = its;
        result->outcome = OUTCOME_ERROR;
        if (!result->spec->workload->set_its(measurement->job, program, its, &result->remark) ||
            !take_samples(measurement, (struct engine){.program = program}, result) ||
            !read_counters(recipe, program, result))
            return false;
        result->outcome = OUTCOME_TIMED;
        if (!survey_add(measurement->survey, result, &its, &result->remark)) {
            result->outcome = OUTCOME_ERROR;
            return false;
        }
    }
    return true;
}

static bool time_program(const struct measurement *measurement, const struct recipe *recipe, swg_program *program,
                         struct result *result) {
    if (measurement->survey)
        return trace_curve(measurement, recipe, program, result);
    return take_samples(measurement, (struct engine){.program = program}, result) &&
           read_counters(recipe, program, result);
}

static bool measure_program(const struct measurement *measurement, struct result *result) {
    const struct workload *workload = result->spec->workload;
    struct recipe recipe = {0};
    workload->compose(result->spec, &recipe);
    tuning_define(&result->tuning, &recipe);

    progress_show(measurement->progress, "%s, %s: compiling", workload->name, result->policy);
    swg_program *program = NULL;
    const bool timed = create_program(measurement, &recipe, &program, result) &&
                       workload->load(measurement->job, program, &result->remark) &&
                       time_program(measurement, &recipe, program, result);
    if (result->remark.status != SWG_ERROR_FATAL)
        swg_program_destroy(program);
    return timed;
}

static bool measure_peer(const struct measurement *measurement, struct result *result) {
    const struct peer *peer = measurement->peer;
    if (!peer_select_device(measurement->device, &result->remark))
        return false;
    struct peer_run run = {.job = measurement->job, .state = calloc(1, peer->state_bytes + 1)};
    if (!run.state)
        return out_of_memory(&result->remark);
    const bool timed = (!peer->open || peer->open(&run, &result->remark)) &&
                       take_samples(measurement, (struct engine){.peer_run = &run}, result);
    if (peer->close)
        peer->close(&run);
    free(run.state);
    return timed;
}

bool measure_resident_threads(const struct measurement *measurement, uint32_t blocks, uint64_t *threads,
                              struct problem *problem) {
    const struct workload_case *spec = measurement->job->spec;
    struct recipe recipe = {0};
    spec->workload->compose(spec, &recipe);
    swg_program_config config = recipe_config(&recipe);
    config.policy = spec->workload->default_policy;
    config.queue_capacity = 1; /* it will not run */
    config.blocks = blocks;

    swg_program *program = NULL;
    swg_program_info info = {.size = sizeof info};
    const bool known = succeeded(swg_program_create(measurement->job->runtime, &config, &program), problem) &&
                       succeeded(swg_program_get_info(program, &info), problem);
    swg_program_destroy(program);
    *threads = (uint64_t)info.blocks * info.block_threads;
    return known;
}

void measure(const struct measurement *measurement, struct result *result) {
    result->outcome = OUTCOME_ERROR;
    if (measurement->peer ? measure_peer(measurement, result) : measure_program(measurement, result)) {
        result->outcome = OUTCOME_TIMED;
    } else if (excuse(measurement->options, result)) {
        result->outcome = OUTCOME_NOT_APPLICABLE;
        result->verdict = VERDICT_SKIPPED;
    } else {
        result->verdict = VERDICT_FAILED;
    }
}
