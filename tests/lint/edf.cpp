// The example policy, over procedures with and without priorities.
#define PROBES Probe<1, 5, true, false, 0>, Probe<8, 20, false, true, 3>
#include "bench/conformance/probes.cu" // NOLINT(bugprone-suspicious-include)

#define SWG_PROCEDURES PROBES
#define SWG_SCHEDULED true
#include "examples/edf.cuh"

#include "runtime/device/worker/megakernel.cuh"
