/* A compiled program, from the cache or else from the compiler. */
#ifndef SWINGLE_RUNTIME_COMPILE_BINARY_H
#define SWINGLE_RUNTIME_COMPILE_BINARY_H

#include "runtime/compile/compiler.h"

/* Free binary->image even after an error. */
swg_status swg_binary_obtain(const swg_program_config *config, const struct swg_compiler *compiler, int architecture,
                             struct swg_binary *binary);

#endif
