#include "bench/measure/contest.h"

#include <stdlib.h>

#include "bench/cli/interrupt.h"
#include "bench/measure/curve.h"
#include "bench/measure/heat.h"
#include "bench/measure/inspect.h"
#include "bench/measure/precompile.h"

/* Contenders that are compiled together. */
struct batch {
    struct trial trials[MAX_HEAT];
    struct result results[MAX_HEAT];
    struct standing standings[MAX_HEAT];
    size_t count;
    /* Their instrumented twins, for --counters and --trace: */
    struct trial twins[MAX_HEAT];
    struct result twin_results[MAX_HEAT];
    struct survey survey; /* with --metg; it goes on from batch to batch */
};

static struct measurement measurement_of(const struct contest *contest, struct batch *batch) {
    const struct plan *plan = contest->plan;
    return (struct measurement){.options = plan->options,
                                .progress = &contest->recorder->progress,
                                .emulated = plan->device.backend == SWG_BACKEND_CPU,
                                .device = plan->device.device,
                                .job = contest->job,
                                .survey = plan->options->metg ? &batch->survey : NULL};
}

static void add_contender(const struct contest *contest, struct batch *batch, const struct contender *contender,
                          size_t tuning) {
    const size_t index = batch->count++;
    struct result *result = &batch->results[index];
    *result = (struct result){.spec = contest->job->spec,
                              .policy = contender->name,
                              .blocks = contest->blocks,
                              .tuning = tunings_at(&contest->plan->tunings, contender->policy, tuning)};
    batch->twin_results[index] = *result;
    if (contender->obstacle) {
        result->outcome = OUTCOME_NOT_APPLICABLE;
        result->verdict = VERDICT_SKIPPED;
        problem_append(&result->remark, "%s", contender->obstacle);
    } else if (!contest->is_open) {
        result->outcome = OUTCOME_ERROR;
        result->verdict = VERDICT_FAILED;
        result->remark = contest->setback;
    }
    struct trial *trial = &batch->trials[index];
    *trial = (struct trial){.setting = measurement_of(contest, batch),
                            .result = result,
                            .is_concluded = contender->obstacle || !contest->is_open};
    trial->setting.peer = contender->peer;

    struct trial *twin = &batch->twins[index];
    *twin = *trial;
    twin->result = &batch->twin_results[index];
    twin->setting.instrumented = true;
    twin->is_concluded |= !contender->policy || !inspection_is_wanted(contest->plan->options);

    if (!contest->plan->options->metg) /* a survey keeps its own results */
        trial->standing = &batch->standings[index];
    if (trial->is_concluded)
        trial_publish(trial);
}

static bool any_ends_all(const struct trial *trials, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (trial_ends_all(&trials[i]))
            return true;
    return false;
}

static bool is_timed(const struct trial *trial) {
    return trial->is_concluded && trial->result->outcome == OUTCOME_TIMED;
}

static bool names_a_file(const struct params *params) {
    for (size_t i = 0; i < params->count; i++)
        if (params->values[i].set && params->values[i].param->type == PARAM_FILE)
            return true;
    return false;
}

/* Saves the answer of the first contender that was timed. */
static void save(struct contest *contest, const struct trial *trials, size_t count) {
    const struct workload_case *spec = contest->job->spec;
    const struct trial *first = trials;
    while (first < trials + count && !is_timed(first))
        first++;
    if (contest->saved || first == trials + count || !spec->workload->save || !names_a_file(&spec->params))
        return;
    contest->saved = true;
    struct result again = {
        .spec = spec, .policy = first->result->policy, .blocks = contest->blocks, .tuning = first->result->tuning};
    struct trial trial = {.setting = first->setting, .result = &again};
    if (count > 1 || inspection_is_wanted(first->setting.options)) /* others have run since */
        trial_conclude(&trial, trial_open(&trial) && trial_warm_up(&trial));
    if (interrupt_requested()) /* the job may hold half a run */
        return;
    interrupt_defer();
    if (again.outcome != OUTCOME_TIMED || !spec->workload->save(contest->job, &again.remark))
        recorder_fail(contest->recorder, &again.remark);
    interrupt_allow();
}

/* A fatal failure comes last, since recording it ends the process. */
static void record_standings(struct recorder *recorder, struct standing *standings, size_t count) {
    for (int fatal = 0; fatal < 2; fatal++) {
        for (struct standing *standing = standings; standing < standings + count; standing++) {
            if (standing->is_due && (standing->result.remark.status == SWG_ERROR_FATAL) == fatal) {
                standing->is_due = false;
                recorder_add(recorder, &standing->result);
            }
        }
    }
}

void contest_record_unfinished(const struct contest *contest) {
    if (contest->batch)
        record_standings(contest->recorder, contest->batch->standings, MAX_HEAT);
}

static void record(struct recorder *recorder, const struct trial *trials, const struct trial *twins, size_t count) {
    interrupt_defer();
    record_standings(recorder, trials->standing, count);
    for (size_t i = 0; i < count; i++)
        if (twins[i].is_concluded && twins[i].result->outcome != OUTCOME_TIMED)
            recorder_fail_inspection(recorder, twins[i].result);
    interrupt_allow();
}

static void inspect_timed(const struct contest *contest, struct trial *trials, struct trial *twins, size_t count) {
    for (size_t i = 0; i < count && !any_ends_all(trials, count) && !any_ends_all(twins, i); i++) {
        if (is_timed(&trials[i]) && !twins[i].is_concluded) {
            inspect(contest->plan, contest->number, &twins[i], &trials[i].result->inspection);
            trial_publish(&trials[i]);
        }
    }
}

static void run_heats(struct contest *contest, struct batch *batch) {
    for (size_t next = 0; next < batch->count && recorder_is_heard(contest->recorder);) {
        struct trial *trials = &batch->trials[next];
        struct trial *twins = &batch->twins[next];
        const size_t count = heat_run(trials, batch->count - next);
        next += count;
        inspect_timed(contest, trials, twins, count);
        record(contest->recorder, trials, twins, count);
        save(contest, trials, count);
        if (interrupt_requested())
            interrupt_exit();
    }
}

static void record_survey(struct recorder *recorder, struct survey *survey) {
    while (survey->count > 0 && !survey->results[survey->count - 1].ends_curve)
        survey->count--; /* part of a curve would give a wrong METG */
    interrupt_defer();
    recorder_add_survey(recorder, survey);
    interrupt_allow();
}

static void run_curves(const struct contest *contest, struct batch *batch) {
    for (struct trial *trial = batch->trials; trial < batch->trials + batch->count; trial++) {
        struct result *result = trial->result;
        if (!trial->is_concluded)
            measure_curve(trial);
        uint64_t no_more = 0;
        interrupt_defer();
        /* The survey has the timed results already. */
        if (trial->is_concluded && !is_timed(trial) && !survey_add(&batch->survey, result, &no_more, &result->remark))
            recorder_add(contest->recorder, result);
        interrupt_allow();
        if (trial_ends_all(trial)) {
            record_survey(contest->recorder, &batch->survey);
            interrupt_exit();
        }
    }
}

static void run_batch(struct contest *contest, struct batch *batch) {
    if (recorder_is_heard(contest->recorder)) {
        precompile(batch->trials, batch->count, contest->plan->device.architecture);
        precompile(batch->twins, batch->count, contest->plan->device.architecture);
        if (contest->plan->options->metg)
            run_curves(contest, batch);
        else
            run_heats(contest, batch);
    }
    batch->count = 0;
}

static bool open_survey(const struct contest *contest, struct batch *batch, struct problem *problem) {
    const struct measurement measurement = measurement_of(contest, batch);
    uint64_t threads = 0;
    if (!measure_resident_threads(&measurement, contest->blocks, &threads, problem))
        return false;
    batch->survey.workers = survey_workers(contest->job->spec, threads);
    return true;
}

/* So that contest_record_unfinished finds it. */
static void expose_to_interrupt(struct contest *contest, struct batch *batch) {
    interrupt_defer();
    contest->batch = batch;
    interrupt_allow();
}

void contest_run(struct contest *contest) {
    const struct plan *plan = contest->plan;
    const bool is_open = contest->is_open;
    struct problem problem = {0};
    struct batch *batch = calloc(1, sizeof *batch);
    if (!batch) {
        out_of_memory(&problem);
        recorder_fail(contest->recorder, &problem);
        return;
    }
    if (is_open && plan->options->metg) /* if this fails, another value of --blocks may still do */
        contest->is_open = open_survey(contest, batch, &contest->setback);
    if (interrupt_requested())
        interrupt_exit();

    expose_to_interrupt(contest, batch);
    const struct lineup lineup = plan_lineup(plan, contest->job->spec);
    for (const struct contender *each = lineup.contenders; each < lineup.contenders + lineup.count; each++) {
        for (size_t tuning = 0; tuning < tunings_count(&plan->tunings, each->policy); tuning++) {
            add_contender(contest, batch, each, tuning);
            if (batch->count == MAX_HEAT)
                run_batch(contest, batch);
        }
    }
    run_batch(contest, batch);
    if (plan->options->metg)
        record_survey(contest->recorder, &batch->survey);
    contest->is_open = is_open;
    expose_to_interrupt(contest, NULL);
    free(batch);
}
