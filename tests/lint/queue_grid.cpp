// The exercises of the containers.
#include "tests/queue/containers.cu" // NOLINT(bugprone-suspicious-include)

#define SWG_PROCEDURES swg::queue_tests::Containers
#define SWG_SCHEDULED false
#include "runtime/device/baselines/grid.cuh"
