/* The host's side of the baselines that run in waves, as far as both back ends share it. See device/waves.cuh. */
#ifndef SWINGLE_RUNTIME_PROGRAM_WAVES_H
#define SWINGLE_RUNTIME_PROGRAM_WAVES_H

#include <stdio.h>

#include "runtime/compile/unit.h"

#define SWG_WAVE_BASELINES SWG_BASELINE_LAUNCH ", " SWG_BASELINE_GRAPH ", " SWG_BASELINE_CDP
#define SWG_NEXT_WAVE_KERNEL "swg_next_wave"
#define SWG_WAVE_KERNEL_FORMAT "swg_wave_%u"

/* SWG_NO_WAVES for any other name, or NULL. */
enum swg_wave_driver swg_wave_driver_named(const char *policy);

/* Ends a unit whose wave_driver is set. */
swg_status swg_waves_write_kernels(FILE *out, size_t procedure_count, struct swg_unit *unit);

/* SWG_ERROR_UNAVAILABLE if `policy` names a wave baseline that this runtime cannot have. */
swg_status swg_waves_check_device(const swg_runtime *runtime, const char *policy);

/* Sets the most blocks of each procedure's kernel. */
swg_status swg_waves_choose_shape(swg_program *program, const swg_program_config *config);

#endif
