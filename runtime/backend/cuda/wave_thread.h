/* The launch baseline: a host thread reads the size of each wave from mapped memory, and launches it. The thread has a
 * stream of its own, since the caller's may be gone, or another thread's default, by then. */
#ifndef SWINGLE_RUNTIME_BACKEND_CUDA_WAVE_THREAD_H
#define SWINGLE_RUNTIME_BACKEND_CUDA_WAVE_THREAD_H

#include <pthread.h>

#include "runtime/backend/cuda/module.h"

struct swg_cuda_wave_thread {
    struct swg_cuda_module *module;
    pthread_t handle;
    bool is_running;
    cudaStream_t stream;
    cudaEvent_t may_start;
    struct swg_launch_request request;
};

cudaError_t swg_cuda_wave_thread_create(struct swg_cuda_wave_thread *thread, struct swg_cuda_module *module);
void swg_cuda_wave_thread_destroy(struct swg_cuda_wave_thread *thread);
cudaError_t swg_cuda_wave_thread_start(struct swg_cuda_wave_thread *thread, const struct swg_launch_request *request);
/* Whether the thread still launches waves. Makes no call of CUDA. */
bool swg_cuda_wave_thread_is_running(struct swg_cuda_wave_thread *thread);

#endif
