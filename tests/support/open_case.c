#include "tests/support/open_case.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "bench/measure/heat.h"
#include "tests/support/harness.h"
#include "tests/support/scratch.h"

static bool validate(struct open_case *opened, struct problem *problem) {
    const char *words[MAX_PARAMS + 2] = {0};
    char *rest = memcpy(opened->words, opened->line, sizeof opened->words);
    for (size_t i = 0; rest && i <= MAX_PARAMS; i++)
        words[i] = strsep(&rest, " ");
    swg_runtime_info device = {.size = sizeof device};
    assert_ok(swg_runtime_get_info(harness_runtime(), &device));
    return sweep_add(&opened->sweep, words, &device, problem);
}

struct open_case *case_open(uint64_t seed, const char *format, ...) {
    struct open_case *opened = calloc(1, sizeof *opened);
    cr_assert(opened);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(opened->line, sizeof opened->line, format, arguments);
    va_end(arguments);
    struct problem problem = {0};
    cr_assert(validate(opened, &problem) &&
                  job_open(&opened->job, opened->sweep.cases, harness_runtime(), seed, &problem),
              "%s: %s", opened->line, problem.text);
    return opened;
}

void case_close(struct open_case *opened) {
    job_close(&opened->job);
    sweep_free(&opened->sweep);
    free(opened);
}

void case_run(struct open_case *opened, const char *policy, uint64_t seed) {
    const struct measure_config config = {.queue_capacity = 65536, .seed = seed};
    opened->result = (struct result){.spec = opened->job.spec, .policy = policy};
    struct trial trial = {.setting = {.config = &config,
                                      .progress = &(struct progress){0},
                                      .job = &opened->job,
                                      .peer = peer_find(policy, opened->job.spec->workload->name)},
                          .result = &opened->result};
    heat_run(&trial, 1);
}

void case_expect_right(struct open_case *opened, const char *policy) {
    case_run(opened, policy, opened->job.seed);
    cr_assert(opened->result.verdict == VERDICT_PASSED, "%s under %s: %s", opened->line, policy,
              opened->result.remark.text);
}

void case_expect_wrong(struct open_case *opened, const char *cause) {
    const struct workload *workload = opened->job.spec->workload;
    struct problem remark = {0};
    cr_assert(workload->collect(&opened->job, NULL, &opened->result.answer, &remark), "%s", remark.text);
    cr_expect(workload->verify(&opened->job, &remark) == VERDICT_FAILED && strstr(remark.text, cause),
              "%s: expected '%s', got '%s'", opened->line, cause, remark.text);
}

void case_expect_refused(const char *line, const char *cause) {
    struct open_case refused = {0};
    snprintf(refused.line, sizeof refused.line, "%s", line);
    struct problem problem;
    expect_refusal(validate(&refused, &problem), problem, cause);
    sweep_free(&refused.sweep);
}
