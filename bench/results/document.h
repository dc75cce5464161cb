/* From the bytes of a results file to JSON of a schema that this version reads. */
#ifndef BENCH_RESULTS_DOCUMENT_H
#define BENCH_RESULTS_DOCUMENT_H

#include <jansson.h>
#include <stdio.h>

#include "bench/results/pool.h"
#include "common/problem.h"

/* An object with an array "results", or NULL. */
json_t *document_read(FILE *source, const char *path, struct pool *pool, struct problem *problem);

#endif
