// A task that does next to nothing, so that its time is that of the way from the host and back.
#include <swingle/procedure.cuh>

#include "procedures/service/service.h"

struct ServiceAdd : swg::Procedure {
    using Payload = service_request;
    using Result = service_reply;

    static __device__ __forceinline__ void run(swg::Task<ServiceAdd> &task, const Payload &request) {
        task.complete({static_cast<uint32_t>(request.a + request.b)});
    }
};
