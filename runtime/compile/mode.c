#include "runtime/compile/mode.h"

#include <string.h>

#include <swingle/swingle.h>

/* What the baselines that run in waves have in common. */
#define IN_WAVES_BY(DRIVER)                                                                                            \
    .defines = "#define SWG_WAVE_DRIVER SWG_WAVES_BY_" #DRIVER "\n#define SWG_DRIVEN_BY_" #DRIVER "\n",                \
    .kernel_file = "runtime/device/baselines/waves.cuh", .has_queues = true, .waves = SWG_WAVES_BY_##DRIVER,           \
    .memory_factor = 4

static const struct swg_mode modes[] = {
    {"resident", "", "runtime/device/worker/megakernel.cuh", .is_resident = true, .has_queues = true,
     .oversubscription = 1, .memory_factor = 1},
    {SWG_BASELINE_GRID, "", "runtime/device/baselines/grid.cuh", .oversubscription = 4, .memory_factor = 1},
    {SWG_BASELINE_LAUNCH, IN_WAVES_BY(HOST), .oversubscription = 4},
    /* A graph's grids are fixed, and large ones would slow its small waves. Its loop came with CUDA 12.4. */
    {SWG_BASELINE_GRAPH, IN_WAVES_BY(GRAPH), .oversubscription = 1, .needs_gpu = true, .least_driver_version = 12040},
    {SWG_BASELINE_CDP, IN_WAVES_BY(DEVICE), .oversubscription = 4, .needs_gpu = true},
};

const struct swg_mode *swg_mode_of(const char *policy) {
    for (size_t i = 1; policy != NULL && i < sizeof modes / sizeof *modes; i++)
        if (strcmp(policy, modes[i].name) == 0)
            return &modes[i];
    return &modes[0];
}
