// Tile tasks of four warps, with dependency counters, under steal.
#define NW_WARPS 4
#define NW_LANE_ROWS 8
#define NW_COLUMNS 256
#define NW_SYMBOLS 20
#define NW_GAIN_BYTES 1
#define NW_PREFETCH 1
#include "procedures/nw/nw.cu"

#define SWG_PROCEDURES NwTile
#define SWG_SCHEDULED true
#include "schedulers/steal.cuh"

#include "runtime/device/worker/megakernel.cuh"
