/* All the contenders on one case, at one value of --blocks: compiled, timed, inspected and recorded. */
#ifndef BENCH_MEASURE_CONTEST_H
#define BENCH_MEASURE_CONTEST_H

#include "bench/output/recorder.h"

struct contest {
    const struct plan *plan;
    struct recorder *recorder;
    struct job *job;
    bool is_open;           /* the job */
    struct problem setback; /* why it is not */
    size_t number;          /* in the whole sweep, from 1 */
    uint32_t blocks;
    bool saved;          /* the files that the case's parameters ask for */
    struct batch *batch; /* contest_run's own; guarded by interrupt_defer */
};

/* Does not return after Ctrl-C, or once the device is unusable. */
void contest_run(struct contest *contest);
/* For Ctrl-C, from any thread: records the contenders that have samples so far. */
void contest_record_unfinished(const struct contest *contest);

#endif
