// Joins.
#include "procedures/fib/fib.cu" // NOLINT(bugprone-suspicious-include)

#define SWG_PROCEDURES FibCall, FibSum
#define SWG_SCHEDULED true
#include "schedulers/steal.cuh"

#include "runtime/device/worker/megakernel.cuh"
