/* The CUDA back end: loading and starting the baselines that run in waves. */
#include "runtime/program/waves.h"

#include "runtime/backend/cuda/module.h"
#include "runtime/base/error.h"

static cudaError_t load(struct swg_cuda_module *module) {
    struct swg_cuda_waves *waves = &module->waves;
    for (uint32_t i = 0; i < SWG_MAX_PROCEDURES && waves->layout.block_threads[i] != 0; i++) {
        char name[32];
        (void)snprintf(name, sizeof name, SWG_WAVE_KERNEL_FORMAT, i);
        SWG_CUDA_TRY(swg_cuda_find_kernel(module, name, &waves->kernels[waves->kernel_count++]));
    }
    SWG_CUDA_TRY(swg_cuda_find_kernel(module, SWG_NEXT_WAVE_KERNEL, &waves->next_wave));
    waves->may_overlap = module->device->properties.major >= 9;
    if (waves->layout.driver == SWG_WAVES_BY_HOST) {
        SWG_CUDA_TRY(cudaStreamCreateWithFlags(&waves->thread.stream, cudaStreamNonBlocking));
        SWG_CUDA_TRY(cudaEventCreateWithFlags(&waves->thread.may_start, cudaEventDisableTiming));
    }
    return cudaLibraryGetGlobal(&waves->launch_on_device, NULL, module->library, "swg_this_launch");
}

swg_status swg_cuda_waves_load(struct swg_cuda_module *module, const struct swg_wave_layout *layout) {
    module->waves.layout = *layout;
    SWG_TRY(swg_cuda_enter(module->device));
    return swg_cuda_leave(module->device, load(module), "loading the kernels");
}

void swg_cuda_waves_unload(struct swg_cuda_waves *waves) {
    if (waves->executable != NULL)
        (void)cudaGraphExecDestroy(waves->executable);
    if (waves->graph != NULL)
        (void)cudaGraphDestroy(waves->graph);
    if (waves->thread.may_start != NULL)
        (void)cudaEventDestroy(waves->thread.may_start);
    if (waves->thread.stream != NULL)
        (void)cudaStreamDestroy(waves->thread.stream);
}

/* Before the clock starts. The first run builds the graph, whose grids are not known when the module is loaded. */
static cudaError_t prepare(struct swg_cuda_module *module, const struct swg_launch *launch) {
    struct swg_cuda_waves *waves = &module->waves;
    cudaStream_t stream = module->device->stream;
    if (waves->layout.driver == SWG_WAVES_BY_GRAPH && waves->executable == NULL)
        SWG_CUDA_TRY(swg_cuda_wave_graph_build(waves, launch->waves.blind_blocks, stream));
    waves->launch = *launch;
    waves->launch.waves.graph_loop = waves->loop;
    SWG_CUDA_TRY(
        cudaMemcpyAsync(waves->launch_on_device, &waves->launch, sizeof *launch, cudaMemcpyHostToDevice, stream));
    return cudaStreamSynchronize(stream);
}

cudaError_t swg_cuda_waves_start(struct swg_cuda_module *module, const struct swg_launch_request *request) {
    const struct swg_cuda_waves *waves = &module->waves;
    SWG_CUDA_TRY(prepare(module, request->launch));
    if (waves->layout.driver == SWG_WAVES_BY_HOST)
        return swg_cuda_wave_thread_start(module, request);
    SWG_CUDA_TRY(swg_cuda_begin(module, request));
    /* A kernel counts as running until all that it launched has ended. */
    const cudaError_t launched =
        waves->layout.driver == SWG_WAVES_BY_GRAPH
            ? cudaGraphLaunch(waves->executable, request->stream)
            : cudaLaunchKernel(waves->next_wave.handle, (dim3){1, 1, 1}, (dim3){32, 1, 1}, NULL, 0, request->stream);
    swg_cuda_end(module, launched, request->stream);
    return cudaSuccess;
}
