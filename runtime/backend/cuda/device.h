/* A CUDA device, and the parts of the back end that its files share. */
#ifndef SWINGLE_RUNTIME_BACKEND_CUDA_DEVICE_H
#define SWINGLE_RUNTIME_BACKEND_CUDA_DEVICE_H

#include <cuda.h>
#include <cuda_runtime_api.h>

#include "runtime/backend/backend.h"

struct swg_cuda_device {
    int index;
    int driver_version;
    struct cudaDeviceProp properties;
    CUdevice handle;
    CUcontext context;   /* the primary one, which the caller's own CUDA calls use too */
    cudaStream_t stream; /* for copies; it does not wait for the default stream */
    CUresult (*push_context)(CUcontext context);
    CUresult (*pop_context)(CUcontext *context);
    CUresult (*release_context)(CUdevice device);
};

/* Every CUDA call lies between these two, which leave the caller's current device as it was. Leave only what was
 * entered. Clean-up goes on even if it cannot enter, since handles and pointers know their context. */
swg_status swg_cuda_enter(const struct swg_cuda_device *device);
/* Turns `error` into a status, with a text that says what the library was `doing`. */
swg_status swg_cuda_leave(const struct swg_cuda_device *device, cudaError_t error, const char *doing);

#define SWG_CUDA_TRY(call)                                                                                             \
    do {                                                                                                               \
        const cudaError_t try_error = (call);                                                                          \
        if (try_error != cudaSuccess)                                                                                  \
            return try_error;                                                                                          \
    } while (0)

/* module.c */
swg_status swg_cuda_load(void *device, const struct swg_binary *binary, void **loaded, struct swg_host_flags **flags);
void swg_cuda_unload(void *loaded);
swg_status swg_cuda_resident_blocks(void *loaded, uint32_t block_threads, size_t shared_bytes, uint32_t *blocks);
swg_status swg_cuda_resident_wave_blocks(void *loaded, uint32_t procedure, uint32_t *blocks);
swg_status swg_cuda_start(void *loaded, const struct swg_launch_request *request);
swg_status swg_cuda_poll(void *loaded, double *seconds);

/* compiler.c */
extern const struct swg_compiler swg_cuda_compiler;

#endif
