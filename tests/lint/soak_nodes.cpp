// The soak's Nodes, with mixed teams.
#define SOAK_WIDTHS 4, 64
#include "tests/soak/tasks.cu" // NOLINT(bugprone-suspicious-include)

#define SWG_PROCEDURES Node<0>, Node<1>
#define SWG_SCHEDULED true
#include "schedulers/fifo.cuh"

#include "runtime/device/worker/megakernel.cuh"
