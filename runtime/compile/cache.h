/* Compiled programs on disk, under $XDG_CACHE_HOME/swingle. The cache only saves time: an entry that is missing or
 * damaged, or cannot be written, means compiling again and is never an error. */
#ifndef SWINGLE_RUNTIME_COMPILE_CACHE_H
#define SWINGLE_RUNTIME_COMPILE_CACHE_H

#include "runtime/compile/compiler.h"

struct swg_cache_key {
    uint64_t high;
    uint64_t low;
};

struct swg_cache_key swg_cache_key(const struct swg_unit *unit, const char *compiler_identity);

/* Both set binary->path when they succeed. */
bool swg_cache_load(struct swg_cache_key key, struct swg_binary *binary);
void swg_cache_store(struct swg_cache_key key, struct swg_binary *binary);

#endif
