/* All the contenders on one case, at one value of --blocks: compiled, timed, inspected and recorded. */
#ifndef BENCH_CONTEST_H
#define BENCH_CONTEST_H

#include "bench/recorder.h"

struct contest {
    const struct plan *plan;
    struct recorder *recorder;
    struct job *job;
    const struct problem *setback; /* why the job could not be opened, or NULL */
    size_t number;                 /* in the whole sweep, from 1 */
    uint32_t blocks;
    bool saved; /* the files that the case's parameters ask for */
};

/* Does not return after Ctrl-C, or once the device is unusable. */
void contest_run(struct contest *contest);

#endif
