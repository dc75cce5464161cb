// The grid baseline.
// The plus signs keep clang-tidy from taking a test of the chosen constant for a comparison with itself.
#define DELAY_LOAD (+DELAY_MEM)
#define DELAY_SHAPE delay_shape(+DELAY_FLAT)
#define DELAY_SKEW DELAY_SKEW_UNIFORM
#define DELAY_WIDTH 4
#define DELAY_REGS 16
#include "procedures/delay/delay.cu"

#define SWG_PROCEDURES Delay
#define SWG_SCHEDULED false
#include "runtime/device/baselines/grid.cuh"
