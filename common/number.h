/* Numbers as people type and read them. `name` is what the message calls the number. */
#ifndef COMMON_NUMBER_H
#define COMMON_NUMBER_H

#include <stdint.h>

#include "common/problem.h"

/* The largest count, so that every count is a JSON integer. */
#define COUNT_MAX ((uint64_t)INT64_MAX)

struct count_range {
    uint64_t least, most;
};

struct real_range {
    double least, most;
};

/* Reads 5000, 5e3, 1.5M or 64Ki exactly, with no detour through floating point. */
bool parse_count(const char *name, const char *text, struct count_range range, uint64_t *count,
                 struct problem *problem);

/* Reads a finite decimal number. */
bool parse_real(const char *name, const char *text, struct real_range range, double *real, struct problem *problem);

struct prefix {
    double scale;
    const char *symbol;
};

/* The SI prefix that brings a value between 1 and 1000. */
struct prefix prefix_for(double value);

#endif
