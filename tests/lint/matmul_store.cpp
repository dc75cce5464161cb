// Block tasks of two widths, with scratch memory.
#define MATMUL_TILE 128
#include "procedures/matmul/matmul.cu"

#define STORE_VARIANT STORE_WARP_TRANSPOSE
#define STORE_PER_THREAD 8
#include "procedures/store/store.cu"

#define SWG_PROCEDURES MatmulTile, StoreTile
#define SWG_SCHEDULED true
#include "schedulers/steal.cuh"

#include "runtime/device/worker/megakernel.cuh"
