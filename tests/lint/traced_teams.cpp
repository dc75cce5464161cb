// The counters and the trace, with teams that meet.
#include "tests/device/traced.cu" // NOLINT(bugprone-suspicious-include)

#define SWG_PROCEDURES Node<4, 64, 3>, Node<64, 4, 3>
#define SWG_SCHEDULED true
#define SWG_TIMING_LEVEL 3
#include "schedulers/steal.cuh"

#include "runtime/device/worker/megakernel.cuh"
