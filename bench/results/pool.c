#include "bench/results/pool.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define obstack_chunk_alloc malloc
#define obstack_chunk_free free

void pool_open(struct pool *pool) { obstack_init(&pool->stack); }
void pool_close(struct pool *pool) { obstack_free(&pool->stack, NULL); }

void *pool_array(struct pool *pool, size_t count, size_t size) {
    return memset(obstack_alloc(&pool->stack, (int)(count * size)), 0, count * size);
}

char *pool_format(struct pool *pool, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    obstack_vprintf(&pool->stack, format, arguments);
    va_end(arguments);
    return pool_finish(pool);
}

void pool_append(struct pool *pool, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    obstack_vprintf(&pool->stack, format, arguments);
    va_end(arguments);
}

char *pool_finish(struct pool *pool) {
    obstack_1grow(&pool->stack, 0);
    return obstack_finish(&pool->stack);
}
