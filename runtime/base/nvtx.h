/* NVTX ranges, which show the host's phases in Nsight Systems. They do nothing unless a profiler listens. */
#ifndef SWINGLE_RUNTIME_BASE_NVTX_H
#define SWINGLE_RUNTIME_BASE_NVTX_H

#include <stdint.h>

/* A phase may end in another call, or on another thread. */
uint64_t swg_phase_begin(const char *name);
void swg_phase_end(uint64_t phase);

/* Sets `status` to the call's, which is one phase. */
#define SWG_PHASE(name, status, call)                                                                                  \
    do {                                                                                                               \
        const uint64_t phase = swg_phase_begin(name);                                                                  \
        (status) = (call);                                                                                             \
        swg_phase_end(phase);                                                                                          \
    } while (0)

#endif
