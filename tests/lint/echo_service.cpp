// A service, under a policy with rings of its own.
#include "tests/device/echo.cu" // NOLINT(bugprone-suspicious-include)
#include "tests/device/fans.cu" // NOLINT(bugprone-suspicious-include)

#define SWG_PROCEDURES Echo<4, 7, 5>, Fan, Blade
#define SWG_SERVICE
#define SWG_SCHEDULED true
#include "schedulers/static.cuh"

#include "runtime/device/worker/megakernel.cuh"
