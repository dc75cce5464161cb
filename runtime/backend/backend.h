/* What the runtime needs of a back end. cuda/ and cpu/ provide it; all else in the runtime is common to both. */
#ifndef SWINGLE_RUNTIME_BACKEND_BACKEND_H
#define SWINGLE_RUNTIME_BACKEND_BACKEND_H

#include <stdbool.h>

#include "runtime/abi/launch.h"
#include "runtime/compile/compiler.h"

struct swg_grid {
    uint32_t blocks;
    uint32_t block_threads;
    uint32_t shared_bytes; /* of a block */
};

struct swg_launch_request {
    const struct swg_launch *launch; /* done with when start returns */
    struct swg_grid grid;
    void *stream;
    uint64_t seed;
};

struct swg_limits {
    uint32_t multiprocessor_threads; /* the most that one can hold */
    uint32_t default_workers;        /* per multiprocessor */
    uint32_t most_wave_blocks;       /* per multiprocessor, in one kernel of a wave baseline */
    uint64_t queue_memory_share;     /* default queues take one in so many of the free bytes */
};

/* `device` and `module` are the back end's own. */
struct swg_backend_ops {
    const struct swg_compiler *compiler;

    swg_status (*open)(int index, void **device, struct swg_limits *limits);
    void (*close)(void *device);
    swg_status (*describe)(void *device, swg_runtime_info *info);

    /* Each has finished when it returns. */
    swg_status (*alloc)(void *device, size_t bytes, void **memory);
    void (*free)(void *device, void *memory);
    swg_status (*alloc_mapped)(void *device, size_t bytes, void **memory); /* in the host, for both sides */
    void (*free_mapped)(void *device, void *memory);
    swg_status (*zero)(void *device, void *memory, size_t bytes);
    swg_status (*copy)(void *device, void *to, const void *from, size_t bytes);
    /* Downloads words that a running kernel may be writing. */
    swg_status (*peek)(void *device, uint32_t *to, const uint32_t *from, size_t count);

    swg_status (*load)(void *device, const struct swg_binary *binary, void **module, struct swg_host_flags **flags);
    void (*unload)(void *module);
    /* How many blocks one multiprocessor keeps resident; 0 if a block is too large. */
    swg_status (*resident_blocks)(void *module, uint32_t block_threads, size_t shared_bytes, uint32_t *blocks);
    /* The same for a procedure's own kernel in a wave baseline. */
    swg_status (*resident_wave_blocks)(void *module, uint32_t procedure, uint32_t *blocks);

    /* Starts the clock and launches. */
    swg_status (*start)(void *module, const struct swg_launch_request *request);
    /* SWG_PENDING until the kernel has returned. */
    swg_status (*poll)(void *module, double *seconds);
};

extern const struct swg_backend_ops swg_cpu_backend;
extern const struct swg_backend_ops swg_cuda_backend;
extern const struct swg_compiler swg_cpu_compiler;
extern const struct swg_compiler swg_cuda_compiler;

#endif
