/* The library's device sources, which the build embeds as text under their paths in the source tree. */
#ifndef SWINGLE_RUNTIME_COMPILE_EMBEDDED_H
#define SWINGLE_RUNTIME_COMPILE_EMBEDDED_H

#include <swingle/swingle.h>

extern const swg_source swg_embedded_sources[];
extern const size_t swg_embedded_source_count;

#endif
