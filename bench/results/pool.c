#include "bench/results/pool.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "bench/cli/options.h"

struct pool_block {
    struct pool_block *earlier;
    max_align_t bytes[];
};

static _Noreturn void run_out(void) {
    fputs("swingle: out of host memory\n", stderr);
    exit(EXIT_FAILED);
}

void pool_open(struct pool *pool) {
    *pool = (struct pool){0};
    pool->draft = open_memstream(&pool->draft_bytes, &pool->draft_size);
    if (!pool->draft)
        run_out();
}

void pool_close(struct pool *pool) {
    (void)fclose(pool->draft);
    free(pool->draft_bytes);
    while (pool->last) {
        struct pool_block *block = pool->last;
        pool->last = block->earlier;
        free(block);
    }
}

void *pool_array(struct pool *pool, size_t count, size_t size) {
    struct pool_block *block = calloc(1, sizeof *block + count * size);
    if (!block)
        run_out();
    block->earlier = pool->last;
    pool->last = block;
    return block->bytes;
}

static void append(struct pool *pool, const char *format, va_list arguments) {
    if (vfprintf(pool->draft, format, arguments) < 0)
        run_out();
}

char *pool_format(struct pool *pool, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    append(pool, format, arguments);
    va_end(arguments);
    return pool_finish(pool);
}

void pool_append(struct pool *pool, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    append(pool, format, arguments);
    va_end(arguments);
}

char *pool_finish(struct pool *pool) {
    if (fflush(pool->draft) != 0)
        run_out();
    char *text = memcpy(pool_array(pool, pool->draft_size + 1, 1), pool->draft_bytes, pool->draft_size);
    (void)fseek(pool->draft, 0, SEEK_SET);
    return text;
}
