/* One value of --blocks or of --workers. */
#ifndef BENCH_CLI_KERNEL_SIZE_H
#define BENCH_CLI_KERNEL_SIZE_H

#include <stdbool.h>
#include <swingle/swingle.h>

struct kernel_size {
    uint64_t count; /* 0 if neither was given */
    bool in_workers;
};

/* The name of its option. */
static inline const char *size_unit(struct kernel_size size) { return size.in_workers ? "workers" : "blocks"; }

static inline bool same_size(struct kernel_size a, struct kernel_size b) {
    return a.count == b.count && a.in_workers == b.in_workers;
}

static inline void apply_size(struct kernel_size size, swg_program_config *config) {
    config->blocks = size.in_workers ? 0 : (uint32_t)size.count;
    config->workers = size.in_workers ? size.count : 0;
}

#endif
