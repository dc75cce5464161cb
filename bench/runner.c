#include "bench/runner.h"

#include "bench/interrupt.h"
#include "bench/lineup.h"
#include "bench/measure.h"
#include "bench/recorder.h"

struct runner {
    const struct options *options;
    swg_runtime *runtime;
    swg_runtime_info device;
    const struct policies *policies;
    struct tunings tunings;
    struct sweep sweep;
    struct survey survey; /* of the current case, with --metg */
    struct shard shard;
    struct recorder recorder;
    uint32_t blocks; /* of the current case */
    bool saved;      /* the current case's files */
};

static bool on_gpu(const struct runner *runner) { return runner->device.backend == SWG_BACKEND_CUDA; }

static bool open_device(struct runner *runner, struct problem *problem) {
    const struct options *options = runner->options;
    const int devices = options->shard && options->backend != SWG_BACKEND_CPU ? swg_device_count() : 0;
    swg_runtime_config config = {
        .size = sizeof config, .backend = options->backend, .device = shard_device(&runner->shard, options, devices)};
    runner->device.size = sizeof runner->device;
    return succeeded(swg_runtime_create(&config, &runner->runtime), problem) &&
           succeeded(swg_runtime_get_info(runner->runtime, &runner->device), problem);
}

static bool choose_lineup(const struct runner *runner, const struct workload_case *spec, struct lineup *lineup,
                          struct problem *problem) {
    return lineup_choose(runner->options, runner->policies, spec, on_gpu(runner), lineup, problem);
}

static bool check_tunable_is_used(const struct tuning_axis *axis, const struct lineup *lineup,
                                  struct problem *problem) {
    for (size_t i = 0; i < lineup->count; i++)
        if (lineup->contenders[i].policy == axis->policy)
            return true;
    refuse(problem, "%s.%s tunes a policy that does not run; add %s to --policy, or tune one of", axis->policy->name,
           axis->policy->tunables[axis->tunable].name, axis->policy->name);
    for (size_t i = 0; i < lineup->count; i++)
        problem_append(problem, "%s %s", i ? "," : "", lineup->contenders[i].name);
    return false;
}

static bool plan_contenders(struct runner *runner, struct problem *problem) {
    const struct options *options = runner->options;
    struct lineup lineup;
    if (!choose_lineup(runner, &runner->sweep.cases[0], &lineup, problem) ||
        !tunings_read(&runner->tunings, runner->policies, options->tunables, problem))
        return false;
    for (size_t i = 0; i < runner->tunings.count; i++) {
        const struct tuning_axis *axis = &runner->tunings.axes[i];
        if (!check_tunable_is_used(axis, &lineup, problem))
            return false;
        if (options->command == COMMAND_RUN && tunings_count(&runner->tunings, axis->policy) > 1)
            return refuse(problem, "run takes one value for each tunable; bench takes several");
    }
    return true;
}

static bool plan_metg(const struct runner *runner, struct problem *problem) {
    if (runner->options->command != COMMAND_BENCH || !runner->options->words[0])
        return refuse(problem, "--metg goes with `bench delay-fmads`");
    for (size_t i = 0; i < runner->sweep.count; i++)
        if (!survey_accepts(&runner->sweep.cases[i], runner->options->words, problem))
            return false;
    return true;
}

/* Finds every usage error now, so that none turns up an hour into a sweep. */
static bool plan(struct runner *runner, struct problem *problem) {
    const struct options *options = runner->options;
    bool is_run = options->command == COMMAND_RUN;
    if (is_run && !options->words[0]) {
        refuse(problem, "run needs a workload; choose from");
        for (size_t i = 0; workload_at(i); i++)
            problem_append(problem, "%s %s", i ? "," : "", workload_at(i)->name);
        return false;
    }
    if (options->words[0] ? !sweep_add(&runner->sweep, options->words, &runner->device, problem)
                          : !sweep_add_tour(&runner->sweep, &runner->device, problem))
        return false;
    if (is_run && runner->sweep.count > 1)
        return refuse(problem, "run takes one value for each parameter; bench takes several");
    if (is_run && options_blocks_count(options) > 1)
        return refuse(problem, "run takes one value for --blocks; bench takes several");
    return plan_contenders(runner, problem) && (!options->metg || plan_metg(runner, problem));
}

static void end_interrupted_output(void *recorder) {
    recorder_end(recorder);
    fputs("swingle: interrupted\n", stderr);
}

static void end_survey(struct runner *runner) {
    interrupt_defer();
    recorder_add_survey(&runner->recorder, &runner->survey);
    interrupt_allow();
}

static _Noreturn void leave_interrupted(struct runner *runner) {
    struct survey *survey = &runner->survey;
    while (survey->count > 0 && !survey->results[survey->count - 1].ends_curve)
        survey->count--; /* part of a curve would give a wrong METG */
    if (survey->count > 0)
        end_survey(runner);
    interrupt_exit();
}

/* A survey has the timed results already. */
static void end_curve(struct runner *runner, struct result *result) {
    uint64_t no_more = 0;
    if (result->outcome != OUTCOME_TIMED && !survey_add(&runner->survey, result, &no_more, &result->remark))
        recorder_add(&runner->recorder, result);
    if (result->remark.status == SWG_ERROR_FATAL)
        recorder_add_survey(&runner->recorder, &runner->survey);
}

static void save(struct runner *runner, struct job *job) {
    struct problem problem = {0};
    runner->saved = true;
    if (job->spec->workload->save && !job->spec->workload->save(job, &problem))
        recorder_fail(&runner->recorder, &problem);
}

static struct measurement measurement_of(struct runner *runner, struct job *job, const struct peer *peer) {
    return (struct measurement){.options = runner->options,
                                .progress = &runner->recorder.progress,
                                .emulated = !on_gpu(runner),
                                .device = runner->device.device,
                                .job = job,
                                .peer = peer,
                                .survey = runner->options->metg ? &runner->survey : NULL};
}

/* `setback` is why the job could not be opened, or NULL. */
static void run_contender(struct runner *runner, struct job *job, struct contender contender, size_t tuning,
                          const struct problem *setback) {
    struct result result = {.spec = job->spec,
                            .policy = contender.name,
                            .blocks = runner->blocks,
                            .tuning = tunings_at(&runner->tunings, contender.policy, tuning)};
    if (contender.obstacle) {
        result.outcome = OUTCOME_NOT_APPLICABLE;
        result.verdict = VERDICT_SKIPPED;
        problem_append(&result.remark, "%s", contender.obstacle);
    } else if (setback) {
        result.outcome = OUTCOME_ERROR;
        result.verdict = VERDICT_FAILED;
        result.remark = *setback;
    } else {
        const struct measurement measurement = measurement_of(runner, job, contender.peer);
        measure(&measurement, &result);
    }
    /* Ctrl-C may be the cause of any error: it reaches a compiler too. */
    if (result.outcome == OUTCOME_ERROR && interrupt_requested())
        leave_interrupted(runner);
    interrupt_defer();
    if (runner->options->metg)
        end_curve(runner, &result);
    else
        recorder_add(&runner->recorder, &result);
    if (result.outcome == OUTCOME_TIMED && !runner->saved)
        save(runner, job);
    interrupt_allow();
    if (interrupt_requested())
        leave_interrupted(runner);
}

static bool open_survey(struct runner *runner, struct job *job, struct problem *problem) {
    const struct measurement measurement = measurement_of(runner, job, NULL);
    uint64_t threads = 0;
    if (!measure_resident_threads(&measurement, runner->blocks, &threads, problem))
        return false;
    runner->survey.workers = survey_workers(job->spec, threads);
    return true;
}

static void run_lineup(struct runner *runner, struct job *job, const struct problem *setback) {
    struct problem problem = {0};
    struct lineup lineup;
    choose_lineup(runner, job->spec, &lineup, &problem); /* plan has checked the names */
    if (!setback && runner->options->metg && !open_survey(runner, job, &problem))
        setback = &problem;
    for (const struct contender *contender = lineup.contenders; contender < lineup.contenders + lineup.count;
         contender++)
        for (size_t i = 0;
             i < tunings_count(&runner->tunings, contender->policy) && recorder_is_heard(&runner->recorder); i++)
            run_contender(runner, job, *contender, i, setback);
    if (runner->options->metg)
        end_survey(runner);
}

static void run_case(struct runner *runner, size_t index) {
    const size_t blocks_count = options_blocks_count(runner->options);
    struct problem problem = {0};
    struct job job = {0};
    bool opened = false;
    runner->saved = false;
    for (size_t i = 0; i < blocks_count && recorder_is_heard(&runner->recorder); i++) {
        if (!shard_has(&runner->shard, index * blocks_count + i))
            continue;
        runner->recorder.progress.case_number = index * blocks_count + i + 1;
        runner->blocks = options_blocks_at(runner->options, i);
        if (!job.spec)
            opened = job_open(&job, &runner->sweep.cases[index], runner->runtime, runner->options->seed, &problem);
        run_lineup(runner, &job, opened ? NULL : &problem);
    }
    job_close(&job);
}

static enum exit_status run_sweep(struct runner *runner) {
    if (runner->options->backend == SWG_BACKEND_AUTO && runner->device.backend == SWG_BACKEND_CPU)
        fputs("swingle: no GPU is available: using the CPU back end, with small default sizes and emulated times\n",
              stderr);
    recorder_begin(&runner->recorder);
    interrupt_catch(end_interrupted_output, &runner->recorder);
    for (size_t i = 0; i < runner->sweep.count; i++)
        run_case(runner, i);
    interrupt_defer();
    recorder_end(&runner->recorder);
    interrupt_release();
    return runner->recorder.status;
}

static bool open_recorder(struct runner *runner, struct problem *problem) {
    const struct output output = {.options = runner->options,
                                  .device = &runner->device,
                                  .sweep = &runner->sweep,
                                  .policies = runner->policies,
                                  .tunings = &runner->tunings,
                                  .shard = &runner->shard};
    return recorder_open(&runner->recorder, output, problem);
}

enum exit_status runner_main(const struct options *options, const struct policies *policies, struct problem *problem) {
    struct runner runner = {.options = options, .policies = policies};
    enum exit_status status = EXIT_USAGE;
    if (shard_find(&runner.shard, options, problem) && open_device(&runner, problem) && plan(&runner, problem) &&
        open_recorder(&runner, problem))
        status = run_sweep(&runner);
    else if (problem->status != SWG_ERROR_INVALID && problem->status != SWG_ERROR_UNAVAILABLE)
        status = EXIT_FAILED;
    sweep_free(&runner.sweep);
    if (runner.runtime)
        swg_runtime_destroy(runner.runtime);
    return status;
}
