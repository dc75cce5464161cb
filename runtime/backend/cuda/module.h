/* A loaded program, shared by module.c and the files of the wave baselines. What returns a cudaError_t is called
 * between swg_cuda_enter and swg_cuda_leave. */
#ifndef SWINGLE_RUNTIME_BACKEND_CUDA_MODULE_H
#define SWINGLE_RUNTIME_BACKEND_CUDA_MODULE_H

#include <pthread.h>

#include "runtime/backend/cuda/device.h"

struct swg_cuda_kernel {
    cudaKernel_t handle;
    size_t most_shared_bytes;
};

/* The launch baseline's. */
struct swg_cuda_wave_thread {
    pthread_t handle;
    bool is_running;
    cudaStream_t stream;
    cudaEvent_t may_start;
    struct swg_launch_request request;
};

struct swg_cuda_waves {
    struct swg_wave_layout layout;
    uint32_t kernel_count;
    bool may_overlap; /* see await_kernels_before in device/waves.cuh */
    struct swg_cuda_kernel kernels[SWG_MAX_PROCEDURES];
    struct swg_cuda_kernel next_wave;
    struct swg_launch launch; /* of the latest run */
    void *launch_on_device;
    struct swg_cuda_wave_thread thread;
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    cudaGraphConditionalHandle loop;
};

struct swg_cuda_module {
    const struct swg_cuda_device *device;
    cudaLibrary_t library;
    struct swg_cuda_kernel kernel;
    cudaEvent_t started;
    cudaEvent_t ended;
    void *host_flags;    /* with unified addressing, the device uses the same pointer */
    cudaError_t setback; /* why the host gave up on the latest run; the poll reports it once the kernel has returned */
    struct swg_cuda_waves waves;
};

/* module.c */
cudaError_t swg_cuda_find_kernel(const struct swg_cuda_module *module, const char *name,
                                 struct swg_cuda_kernel *kernel);
/* Starts the clock and launches swg_kernel. */
cudaError_t swg_cuda_begin(const struct swg_cuda_module *module, const struct swg_launch_request *request);
/* Stops the clock behind all that was launched. If that, or the launching, has failed, gives up on the run. */
void swg_cuda_end(struct swg_cuda_module *module, cudaError_t launched, cudaStream_t stream);
/* Tells the kernel to stop. False if the run was given up already. */
bool swg_cuda_give_up(struct swg_cuda_module *module, cudaError_t cause);

/* waves.c */
swg_status swg_cuda_waves_load(struct swg_cuda_module *module, const struct swg_wave_layout *layout);
void swg_cuda_waves_unload(struct swg_cuda_waves *waves);
cudaError_t swg_cuda_waves_start(struct swg_cuda_module *module, const struct swg_launch_request *request);

/* wave_thread.c */
cudaError_t swg_cuda_wave_thread_start(struct swg_cuda_module *module, const struct swg_launch_request *request);
/* Whether the thread still launches waves. Makes no call of CUDA. */
bool swg_cuda_wave_thread_is_running(struct swg_cuda_wave_thread *thread);

/* wave_graph.c */
cudaError_t swg_cuda_wave_graph_build(struct swg_cuda_waves *waves, const uint32_t *blocks, cudaStream_t upload_on);

#endif
