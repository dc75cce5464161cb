/* A compiled program: a cubin or a shared object, from the cache or from a back end's compiler. */
#ifndef SWINGLE_RUNTIME_COMPILE_BINARY_H
#define SWINGLE_RUNTIME_COMPILE_BINARY_H

#include <limits.h>

#include "runtime/abi/layout.h"
#include "runtime/compile/unit.h"

struct swg_binary {
    void *image; /* ELF, from malloc */
    size_t bytes;
    uint32_t registers;
    uint32_t spill_bytes;
    struct swg_layout layout;
    bool scheduled;
    bool cached;
    char path[PATH_MAX]; /* of its cache entry, which begins with the image; empty if there is none */
};

enum { SWG_IDENTITY_BYTES = 1024 };

struct swg_compiler {
    /* Writes a text that changes with the compiler, its options and its own headers. */
    swg_status (*identify)(int architecture, char identity[SWG_IDENTITY_BYTES]);
    /* Sets the image, the registers and the spills. */
    swg_status (*compile)(const struct swg_unit *unit, int architecture, struct swg_binary *binary);
};

/* Free binary->image even after an error. */
swg_status swg_binary_obtain(const swg_program_config *config, const struct swg_compiler *compiler, int architecture,
                             struct swg_binary *binary);

#endif
