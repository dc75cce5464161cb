/* Memory that is freed all at once. If it runs out the command ends, so that no caller need check. */
#ifndef BENCH_RESULTS_POOL_H
#define BENCH_RESULTS_POOL_H

#include <stddef.h>
#include <stdio.h>

struct pool {
    struct pool_block *last;
    FILE *draft; /* the text being built */
    char *draft_bytes;
    size_t draft_size;
};

void pool_open(struct pool *pool);
void pool_close(struct pool *pool);

/* Zeroed. */
void *pool_array(struct pool *pool, size_t count, size_t size);
__attribute__((format(printf, 2, 3))) char *pool_format(struct pool *pool, const char *format, ...);

/* Builds a text piece by piece. Until pool_finish, any other text that is made would join it. */
__attribute__((format(printf, 2, 3))) void pool_append(struct pool *pool, const char *format, ...);
char *pool_finish(struct pool *pool);

#endif
