/* What a back end's compiler does: it turns a unit into a cubin or a shared object. */
#ifndef SWINGLE_RUNTIME_COMPILE_COMPILER_H
#define SWINGLE_RUNTIME_COMPILE_COMPILER_H

#include <limits.h>

#include "runtime/compile/unit.h"

struct swg_binary {
    void *image; /* ELF, from malloc */
    size_t bytes;
    uint32_t registers;
    uint32_t spill_bytes;
    struct swg_layout layout;
    const struct swg_mode *mode;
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

#endif
