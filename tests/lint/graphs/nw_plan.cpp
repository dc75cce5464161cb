// Stripes of four warps and a courier, as nodes that wait at cells, under plan.
#define NW_WARPS 4
#define NW_SPARE_WARPS 3
#define NW_LANE_ROWS 8
#define NW_COLUMNS 256
#define NW_SYMBOLS 20
#define NW_GAIN_BYTES 1
#define SWG_GRAPHS
#include "procedures/nw/stripe.cu"

#define SWG_PROCEDURES NwStripe
#define SWG_SCHEDULED true
#include "schedulers/plan.cuh"

#include "runtime/device/worker/megakernel.cuh"
