// The device code of the conformance and team suites.
#define PROBES Probe<1, 5, true, false, 0>, Probe<64, 20, false, true, 3>
#include "bench/conformance/probes.cu" // NOLINT(bugprone-suspicious-include)
#include "tests/device/teams.cu"       // NOLINT(bugprone-suspicious-include)

#define SWG_PROCEDURES PROBES, Operations<8>, Operations<64>, Fold<1>
#define SWG_SCHEDULED true
#include "schedulers/fifo.cuh"

#include "runtime/device/worker/megakernel.cuh"
