#include "runtime/base/nvtx.h"

/* A CPU-only build has no toolkit, and a small installation of one may lack NVTX. */
#if defined(SWG_CUDA_HOME) && __has_include(<nvtx3/nvToolsExt.h>)
#include <nvtx3/nvToolsExt.h>
#else
#define nvtxRangeStartA(name) ((void)(name), 0)
#define nvtxRangeEnd(range) (void)(range)
#endif

uint64_t swg_nvtx_begin(const char *name) { return nvtxRangeStartA(name); }
void swg_nvtx_end(uint64_t range) { nvtxRangeEnd(range); }
