/* Stands in for cuda/ in a build without the toolkit. */
#include "runtime/backend/backend.h"
#include "runtime/base/error.h"

static swg_status refuse(void) {
    return swg_fail(SWG_ERROR_UNAVAILABLE, "this build is CPU-only; build with a CUDA toolkit, 12.8 or later");
}

// NOLINTNEXTLINE(readability-non-const-parameter): the type is the interface's
static swg_status identify(int architecture, char identity[SWG_IDENTITY_BYTES]) {
    (void)architecture, (void)identity;
    return refuse();
}

static swg_status open_device(int index, void **device, struct swg_limits *limits) {
    (void)index, (void)device, (void)limits;
    return refuse();
}

int swg_device_count(void) { return 0; }

static const struct swg_compiler compiler = {.identify = identify};
const struct swg_backend_ops swg_cuda_backend = {.compiler = &compiler, .open = open_device};
