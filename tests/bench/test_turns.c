/* How contenders are repeated, and alternate. */
#include <criterion/criterion.h>
#include <string.h>

#include "bench/measure/heat.h"
#include "bench/measure/repeats.h"
#include "tests/support/open_case.h"

/* Samples that lie `noise` to either side of `seconds`, each taking the host `host_seconds`. */
static size_t repeats_on_a_gpu(double seconds, double noise, double host_seconds) {
    const struct repeat_rule rule = repeats_rule(&(struct measure_config){.is_benchmark = true}, false);
    static struct result result;
    result.sample_count = 0;
    do {
        result.samples[result.sample_count] = seconds * (result.sample_count % 2 ? 1 + noise : 1 - noise);
        result.sample_count++;
        result_summarise(&result);
    } while (!repeats_have_settled(&rule, &result) &&
             repeats_allow_more(&rule, &result, (double)result.sample_count * host_seconds));
    return result.sample_count;
}

Test(turns, repeats_go_on_until_the_spread_is_small_or_a_limit_is_hit) {
    cr_expect(repeats_on_a_gpu(1e-3, 0.001, 1e-3) == 10);
    cr_expect(repeats_on_a_gpu(1e-3, 0.1, 1e-3) == 100);
    cr_expect(repeats_on_a_gpu(1e-3, 0.1, 0.021) == 12);
    cr_expect(repeats_on_a_gpu(1e-3, 0.1, 3) == 5, "slow checks");
    cr_expect(repeats_on_a_gpu(2, 0, 2) == 2);
    cr_expect(repeats_on_a_gpu(50, 0, 50) == 1);
}

/* A workload that spells out its runs, with a letter for each program in the order of their loading. */
static const struct workload *honest;
static swg_program *loaded[8];
static size_t load_count;
static char runs[64];
static size_t failing_run; /* from 1 */
static swg_status failure;

static bool load_and_note(struct job *job, swg_program *program, struct problem *problem) {
    loaded[load_count++] = program;
    return honest->load(job, program, problem);
}

static bool collect_and_note(struct job *job, swg_program *program, struct answer *answer, struct problem *problem) {
    size_t index = load_count - 1;
    while (loaded[index] != program)
        index--;
    runs[strlen(runs)] = (char)('a' + index);
    if (strlen(runs) != failing_run)
        return honest->collect(job, program, answer, problem);
    problem->status = failure;
    return false;
}

static struct result results[2];
static struct pending_result pending[2];

static void run_two_contenders(void) {
    struct open_case *opened = case_open(0, "uts d=2");
    honest = opened->job.spec->workload;
    struct workload noting = *honest;
    noting.load = load_and_note;
    noting.collect = collect_and_note;
    opened->sweep.cases->workload = &noting;

    const struct measure_config config = {.is_benchmark = true, .repeats = 3};
    const struct measurement setting = {
        .config = &config, .progress = &(struct progress){0}, .emulated = true, .job = &opened->job};
    struct trial trials[2];
    for (size_t i = 0; i < 2; i++) {
        results[i] = (struct result){.spec = opened->job.spec, .policy = "steal"};
        trials[i] = (struct trial){.setting = setting, .result = &results[i], .pending = &pending[i]};
    }
    memset(runs, 0, sizeof runs);
    load_count = 0;
    cr_assert(heat_run(trials, 2) == 2);
    for (size_t i = 0; i < 2; i++) {
        cr_expect(pending[i].is_due && (failure == SWG_ERROR_FATAL || !trials[i].program));
        swg_program_destroy(trials[i].program);
    }
    case_close(opened);
}

Test(turns, contenders_alternate_and_a_failure_stays_with_its_own) {
    run_two_contenders();
    cr_expect_str_eq(runs, "aabbabab");
    cr_expect(results[0].sample_count == 3 && results[1].sample_count == 3);

    failing_run = 5;
    failure = SWG_ERROR_TASK;
    run_two_contenders();
    cr_expect_str_eq(runs, "aabbabb");
    cr_expect(results[0].outcome == OUTCOME_ERROR && results[0].sample_count == 0);
    cr_expect(results[1].outcome == OUTCOME_TIMED && results[1].sample_count == 3);

    failing_run = 3;
    failure = SWG_ERROR_QUEUE_FULL;
    run_two_contenders();
    cr_expect_str_eq(runs, "aabaacccc", "one that lacked room in company runs again alone: %s", runs);
    cr_expect(results[1].outcome == OUTCOME_TIMED && results[1].sample_count == 3);

    failure = SWG_ERROR_FATAL;
    run_two_contenders();
    cr_expect_str_eq(runs, "aab");
    cr_expect(pending[0].result.outcome == OUTCOME_TIMED && pending[1].result.outcome == OUTCOME_ERROR);
    cr_expect_str_eq(pending[0].result.remark.text, "stopped after 1 run(s)");
}
