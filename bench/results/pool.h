/* Memory that is freed all at once. If it runs out the command ends, before it has written anything. */
#ifndef BENCH_RESULTS_POOL_H
#define BENCH_RESULTS_POOL_H

#include <obstack.h>
#include <stddef.h>

struct pool {
    struct obstack stack;
};

void pool_open(struct pool *pool);
void pool_close(struct pool *pool);

/* Zeroed. */
void *pool_array(struct pool *pool, size_t count, size_t size);
__attribute__((format(printf, 2, 3))) char *pool_format(struct pool *pool, const char *format, ...);

/* Builds a text piece by piece. Nothing else may be taken from the pool until pool_finish. */
__attribute__((format(printf, 2, 3))) void pool_append(struct pool *pool, const char *format, ...);
char *pool_finish(struct pool *pool);

#endif
