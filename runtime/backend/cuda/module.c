/* The CUDA back end: loading a cubin, launching its kernel and timing it. */
#include "runtime/backend/cuda/module.h"

#include <stdlib.h>

#include "runtime/backend/stop.h"
#include "runtime/base/error.h"

cudaError_t swg_cuda_find_kernel(const struct swg_cuda_module *module, const char *name,
                                 struct swg_cuda_kernel *kernel) {
    SWG_CUDA_TRY(cudaLibraryGetKernel(&kernel->handle, module->library, name));
    /* This also forces the lazy load, which later might have to wait for a resident kernel. */
    struct cudaFuncAttributes attributes;
    SWG_CUDA_TRY(cudaFuncGetAttributes(&attributes, kernel->handle));
    kernel->most_shared_bytes = module->device->properties.sharedMemPerBlockOptin - attributes.sharedSizeBytes;
    return cudaFuncSetAttribute(kernel->handle, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                (int)kernel->most_shared_bytes);
}

static cudaError_t load(struct swg_cuda_module *module, const struct swg_binary *binary) {
    SWG_CUDA_TRY(cudaLibraryLoadData(&module->library, binary->image, NULL, NULL, 0, NULL, NULL, 0));
    SWG_CUDA_TRY(swg_cuda_find_kernel(module, "swg_kernel", &module->kernel));
    SWG_CUDA_TRY(cudaEventCreate(&module->started));
    SWG_CUDA_TRY(cudaEventCreate(&module->ended));
    return cudaHostAlloc(&module->host_flags, sizeof(struct swg_host_flags), cudaHostAllocMapped);
}

swg_status swg_cuda_load(void *device, const struct swg_binary *binary, void **loaded, struct swg_host_flags **flags) {
    struct swg_cuda_module *module = calloc(1, sizeof *module);
    if (module == NULL)
        return swg_out_of_memory();
    module->device = device;
    swg_status status = swg_cuda_enter(device);
    if (status == SWG_OK)
        status = swg_cuda_leave(device, load(module, binary), "loading the kernel");
    if (status == SWG_OK && binary->layout.waves.driver != SWG_NO_WAVES)
        status = swg_cuda_waves_load(module, &binary->layout.waves);
    if (status != SWG_OK) {
        swg_cuda_unload(module);
        return status;
    }
    *loaded = module;
    *flags = module->host_flags;
    return SWG_OK;
}

void swg_cuda_unload(void *loaded) {
    struct swg_cuda_module *module = loaded;
    const bool entered = swg_cuda_enter(module->device) == SWG_OK;
    swg_cuda_waves_unload(&module->waves);
    if (module->host_flags != NULL)
        (void)cudaFreeHost(module->host_flags);
    if (module->ended != NULL)
        (void)cudaEventDestroy(module->ended);
    if (module->started != NULL)
        (void)cudaEventDestroy(module->started);
    if (module->library != NULL)
        (void)cudaLibraryUnload(module->library);
    if (entered)
        (void)swg_cuda_leave(module->device, cudaSuccess, NULL);
    free(module);
}

static swg_status occupancy(const struct swg_cuda_module *module, const struct swg_cuda_kernel *kernel,
                            uint32_t block_threads, size_t shared_bytes, uint32_t *blocks) {
    *blocks = 0;
    if (shared_bytes > kernel->most_shared_bytes)
        return SWG_OK;
    int count = 0;
    SWG_TRY(swg_cuda_enter(module->device));
    const cudaError_t error =
        cudaOccupancyMaxActiveBlocksPerMultiprocessor(&count, kernel->handle, (int)block_threads, shared_bytes);
    *blocks = (uint32_t)count;
    return swg_cuda_leave(module->device, error, "asking for the kernel's occupancy");
}

swg_status swg_cuda_resident_blocks(void *loaded, uint32_t block_threads, size_t shared_bytes, uint32_t *blocks) {
    const struct swg_cuda_module *module = loaded;
    return occupancy(module, &module->kernel, block_threads, shared_bytes, blocks);
}

swg_status swg_cuda_resident_wave_blocks(void *loaded, uint32_t procedure, uint32_t *blocks) {
    const struct swg_cuda_module *module = loaded;
    const struct swg_cuda_waves *waves = &module->waves;
    return occupancy(module, &waves->kernels[procedure], waves->layout.block_threads[procedure],
                     waves->layout.shared_bytes[procedure], blocks);
}

/* A cooperative launch starts all blocks together or not at all. Workers wait for each other, so they need that. */
cudaError_t swg_cuda_begin(const struct swg_cuda_module *module, const struct swg_launch_request *request) {
    void *parameters[] = {(void *)request->launch};
    const dim3 grid = {request->blocks, 1, 1};
    const dim3 block = {request->block_threads, 1, 1};
    SWG_CUDA_TRY(cudaEventRecord(module->started, request->stream));
    return (request->resident ? cudaLaunchCooperativeKernel : cudaLaunchKernel)(
        module->kernel.handle, grid, block, parameters, request->shared_bytes, request->stream);
}

bool swg_cuda_give_up(struct swg_cuda_module *module, cudaError_t cause) {
    if (module->setback != cudaSuccess)
        return false;
    module->setback = cause;
    swg_raise_stop(module->host_flags, SWG_STOP_OTHERWISE);
    return true;
}

/* The kernel may be running, so the run must not look ended yet: its memory would be used again, or freed. */
void swg_cuda_end(struct swg_cuda_module *module, cudaError_t launched, cudaStream_t stream) {
    const cudaError_t error = launched != cudaSuccess ? launched : cudaEventRecord(module->ended, stream);
    if (error == cudaSuccess)
        return;
    (void)swg_cuda_give_up(module, error);
    (void)cudaEventRecord(module->ended, stream);
}

static cudaError_t launch(struct swg_cuda_module *module, const struct swg_launch_request *request) {
    if (module->waves.layout.driver != SWG_NO_WAVES)
        return swg_cuda_waves_start(module, request);
    SWG_CUDA_TRY(swg_cuda_begin(module, request));
    swg_cuda_end(module, cudaSuccess, request->stream);
    return cudaSuccess;
}

swg_status swg_cuda_start(void *loaded, const struct swg_launch_request *request) {
    struct swg_cuda_module *module = loaded;
    module->setback = cudaSuccess;
    SWG_TRY(swg_cuda_enter(module->device));
    return swg_cuda_leave(module->device, launch(module, request), "launching the kernel");
}

/* One failed query does not show that the kernel has returned. A second is taken to mean that the context is lost. */
static cudaError_t query(struct swg_cuda_module *module, float *milliseconds) {
    const cudaError_t error = cudaEventQuery(module->ended);
    if (error != cudaSuccess)
        return error == cudaErrorNotReady || swg_cuda_give_up(module, error) ? cudaErrorNotReady : error;
    SWG_CUDA_TRY(module->setback);
    return cudaEventElapsedTime(milliseconds, module->started, module->ended);
}

swg_status swg_cuda_poll(void *loaded, double *seconds) {
    struct swg_cuda_module *module = loaded;
    if (swg_cuda_wave_thread_is_running(&module->waves.thread))
        return SWG_PENDING;
    const swg_status entered = swg_cuda_enter(module->device);
    if (entered != SWG_OK)
        return swg_cuda_give_up(module, cudaErrorDeviceUninitialized) ? SWG_PENDING : entered;
    float milliseconds = 0;
    const cudaError_t error = query(module, &milliseconds);
    const bool pending = error == cudaErrorNotReady;
    SWG_TRY(swg_cuda_leave(module->device, pending ? cudaSuccess : error, "running the kernel"));
    if (pending)
        return SWG_PENDING;
    *seconds = milliseconds * 1e-3;
    return SWG_OK;
}
