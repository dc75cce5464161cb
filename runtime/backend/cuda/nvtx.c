#include "runtime/base/nvtx.h"

/* NVTX is a part of the toolkit that a small installation may lack. */
#if __has_include(<nvtx3/nvToolsExt.h>)
#include <nvtx3/nvToolsExt.h>

uint64_t swg_phase_begin(const char *name) { return nvtxRangeStartA(name); }
void swg_phase_end(uint64_t phase) { nvtxRangeEnd(phase); }
#else
#include "runtime/backend/no_cuda/nvtx.c" // NOLINT(bugprone-suspicious-include)
#endif
