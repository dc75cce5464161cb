// Fixed teams as wide as the block, under fifo.
// The plus signs keep clang-tidy from taking a test of the chosen constant for a comparison with itself.
#define DELAY_LOAD (+DELAY_CLOCK)
#define DELAY_SHAPE delay_shape(+DELAY_SPAWN)
#define DELAY_SKEW DELAY_SKEW_PARETO
#define DELAY_WIDTH 256
#define DELAY_REGS 16
#include "procedures/delay/delay.cu"

#define SWG_PROCEDURES Delay
#define SWG_SCHEDULED true
#include "schedulers/fifo.cuh"

#include "runtime/device/worker/megakernel.cuh"
