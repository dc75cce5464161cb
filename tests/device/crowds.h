/* What the tests of pools and of `window` share with their tasks. */
#ifndef TESTS_DEVICE_CROWDS_H
#define TESTS_DEVICE_CROWDS_H

#include <stdint.h>

enum { CROWD_LOG_LENGTH = 4096, CROWD_FAILURE_CODE = 13 };

/* The first five each make `count` Members, with the ids from `first` on. */
enum crowd_deed {
    CROWD_SPAWN,
    CROWD_RANGE,
    CROWD_ARRIVE,   /* twice at each one's counter */
    CROWD_FULFIL,   /* each one's promise, at once */
    CROWD_FORK,     /* every other one, for the next to fulfil; `count` is even */
    CROWD_COMPLETE, /* with those ids as results */
    CROWD_BRANCH    /* a binary tree of Callers, `count` levels deep */
};

struct crowd_caller {
    uint32_t deed;
    uint32_t first;
    uint32_t count;
    uint32_t priority; /* of its Members; and its own, if it is wide */
    uint32_t scatters; /* if so, each Member's priority is shifted right by 0 to 31 bits, and lanes fall out of step */
    uint32_t waits;    /* if so, it spawns itself anew until the log has `first` Members */
};

struct crowd_member {
    uint32_t id;
    uint32_t priority;
    uint64_t promise; /* a swg::Promise<> */
};

struct crowd_log {
    uint32_t length;
    uint32_t priorities[CROWD_LOG_LENGTH]; /* of the first Members to run */
};

struct crowd_args {
    struct crowd_log *log;
    void *counters;  /* a swg::Counter for each id */
    uint64_t doomed; /* the id that fails the run, plus 1 */
};

#endif
