// SOR tiles.
#define POISSON_SOR 1
#define POISSON_SQUARE 0
#define POISSON_CONVERGES 0
#define POISSON_TILE_WARP_ROWS 4
#include "procedures/poisson/poisson.cu"

#define SWG_PROCEDURES PoissonPass
#define SWG_SCHEDULED true
#include "schedulers/steal.cuh"

#include "runtime/device/worker/megakernel.cuh"
