/* With no NVTX, nobody hears of the phases. */
#include "runtime/base/nvtx.h"

uint64_t swg_phase_begin(const char *name) {
    (void)name;
    return 0;
}

void swg_phase_end(uint64_t phase) { (void)phase; }
