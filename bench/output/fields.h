/* The fields of a result, from which both its JSON and its row of CSV are printed. */
#ifndef BENCH_OUTPUT_FIELDS_H
#define BENCH_OUTPUT_FIELDS_H

#include "bench/output/output.h"

/* Where a field shows. Which fields have a column depends only on the options, never on the result. */
enum {
    NOWHERE = 0,
    IN_JSON = 1,
    IN_CSV = 2,
    IN_BOTH = IN_JSON | IN_CSV,
    EMPTY_CELL = 4, /* it has a column, but this result has nothing for it */
};

enum value_type {
    VALUE_NONE, /* null, or an empty cell */
    VALUE_TEXT,
    VALUE_COUNT,
    VALUE_FLAG,
    VALUE_REAL,
    VALUE_ROUGH, /* a real of which CSV shows 4 digits, not 9 */
    /* Each printer lays these out in its own way, straight from the result: */
    VALUE_PARAMS,
    VALUE_TUNABLES,
    VALUE_ANSWER,
    VALUE_SAMPLES,
    VALUE_PROCEDURES,
};

struct value {
    enum value_type type;
    const char *text;
    uint64_t count; /* or the flag */
    double real;
};

struct field {
    const char *name; /* "a.b" is b in the object a, and the column a_b; NULL ends the fields */
    int shown;
    struct value value;
};

struct fields {
    struct field all[96];
};

struct fields fields_of(const struct output *output, const struct result *result);

#endif
