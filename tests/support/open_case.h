/* One case of a workload, opened and run in this process as the command would. */
#ifndef TESTS_SUPPORT_OPEN_CASE_H
#define TESTS_SUPPORT_OPEN_CASE_H

#include "bench/measure/result.h"
#include "bench/plan/sweep.h"

struct open_case {
    char line[512];
    char words[512]; /* the line, cut up */
    struct sweep sweep;
    struct job job;
    struct result result; /* of the latest run */
};

/* From a line such as "store items=5". Fails the test if that is refused. */
__attribute__((format(printf, 2, 3))) struct open_case *case_open(uint64_t seed, const char *format, ...);
void case_close(struct open_case *opened);

/* Runs it under a policy or a baseline. `seed` is the run's. */
void case_run(struct open_case *opened, const char *policy, uint64_t seed);
/* The same with the case's seed, and fails the test unless the answer is right. */
void case_expect_right(struct open_case *opened, const char *policy);
/* Verifies the job's buffers as they now are, as if a baseline had filled them, and expects `cause` in the remark. */
void case_expect_wrong(struct open_case *opened, const char *cause);
/* The line is bad input, with `cause` in the message. */
void case_expect_refused(const char *line, const char *cause);

#endif
