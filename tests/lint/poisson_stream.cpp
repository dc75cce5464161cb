// Jacobi streams that run to a tolerance.
#define POISSON_SOR 0
#define POISSON_SQUARE 0
#define POISSON_CONVERGES 1
#define POISSON_STREAM_HALO 8
#include "procedures/poisson/poisson.cu"

#define SWG_PROCEDURES PoissonPass, PoissonMeasure, PoissonJudge
#define SWG_SCHEDULED true
#include "schedulers/steal.cuh"

#include "runtime/device/worker/megakernel.cuh"
