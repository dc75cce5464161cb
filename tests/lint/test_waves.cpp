// The launch baseline, with ranges, counters and joins.
#define EVEN_WIDTH 4
#define ODD_WIDTH 64
#include "tests/device/dependencies.cu" // NOLINT(bugprone-suspicious-include)
#include "tests/device/waves.cu"        // NOLINT(bugprone-suspicious-include)

#define SWG_PROCEDURES Vertex<0>, Vertex<1>, Leaf, Fan
#define SWG_SCHEDULED true
#define SWG_WAVE_DRIVER SWG_WAVES_BY_HOST
#define SWG_EACH_PROCEDURE(X) X(0) X(1) X(2) X(3)
#include "runtime/device/baselines/waves.cuh"
