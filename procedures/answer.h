/* What the tasks of one run computed. */
#ifndef PROCEDURES_ANSWER_H
#define PROCEDURES_ANSWER_H

#include <stdint.h>

#include "common/problem.h"

enum { MAX_ANSWER_FIELDS = 12 };

struct answer_field {
    const char *name;
    const char *text; /* if not NULL, the value; it lasts as long as the job */
    bool is_real;
    int64_t integer;
    double real;
};

struct answer {
    struct answer_field fields[MAX_ANSWER_FIELDS]; /* a field with no name ends them */
    double work;                                   /* divided by the time, this is the workload's rate */
};

enum verdict { VERDICT_PASSED, VERDICT_SKIPPED, VERDICT_FAILED };

size_t answer_field_count(const struct answer *answer);

/* Whether a count is what the reference says. */
bool count_matches(const char *name, uint64_t got, uint64_t expected, struct problem *problem);

#endif
