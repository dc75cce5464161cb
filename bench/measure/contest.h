/* All the contenders on one case, at one size of kernel: compiled, timed, inspected and reported. */
#ifndef BENCH_MEASURE_CONTEST_H
#define BENCH_MEASURE_CONTEST_H

#include "bench/cli/progress.h"
#include "bench/measure/result.h"
#include "bench/plan/plan.h"

/* What a contest tells its caller. */
enum news {
    NEWS_RESULT,            /* one contender's result */
    NEWS_METG,              /* every point of every contender */
    NEWS_INSPECTION_FAILED, /* the extra run for --counters or --trace, whose remark says why */
    NEWS_FAILURE,           /* one that is no contender's; only the remark counts */
};

/* Returns whether further results are wanted. It must end the process if a remark says that the device is unusable. */
typedef bool news_callback(void *context, enum news news, struct result *results, size_t count);

struct contest {
    const struct plan *plan;
    const struct measure_config *config;
    const struct progress *progress;
    news_callback *callback;
    void *context;
    bool is_unwanted; /* the callback has returned false */
    struct job job;
    bool is_open;              /* the job */
    struct problem open_error; /* why it is not */
    size_t number;             /* in the whole sweep, from 1 */
    struct kernel_size size;
    bool saved;          /* the files that the case's parameters ask for */
    struct batch *batch; /* contest_run's own; guarded by interrupt_defer */
};

/* Does not return after Ctrl-C, or once the device is unusable. */
void contest_run(struct contest *contest);
/* For Ctrl-C, from any thread: reports the contenders that have samples so far. */
void contest_report_unfinished(struct contest *contest);

#endif
