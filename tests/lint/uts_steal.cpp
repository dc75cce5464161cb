// Thread tasks and ranges, under steal.
#define UTS_TYPE UTS_GEOMETRIC
#include "procedures/uts/uts.cu"

#define SWG_PROCEDURES UtsNode
#define SWG_SCHEDULED true
#include "schedulers/steal.cuh"

#include "runtime/device/worker/megakernel.cuh"
