/* NVTX ranges, which show the host's steps in Nsight Systems. They do nothing unless a profiler listens. */
#ifndef SWINGLE_RUNTIME_BASE_NVTX_H
#define SWINGLE_RUNTIME_BASE_NVTX_H

#include <stdint.h>

/* A range may end in another call, or on another thread. */
uint64_t swg_nvtx_begin(const char *name);
void swg_nvtx_end(uint64_t range);

#endif
