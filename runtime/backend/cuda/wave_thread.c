/* The launch baseline: a host thread reads the size of each wave from mapped memory, and launches it. The thread has a
 * stream of its own, since the caller's may be gone, or another thread's default, by then. */
#include <errno.h>

#include "common/os/clock.h"
#include "runtime/backend/cuda/module.h"

/* The order of `wave`, or of one soon after. Spins at first, since a wake-up would cost more than most waves. A fault
 * shows only in the stream. */
static cudaError_t await_order(const struct swg_cuda_module *module, uint32_t procedure, uint64_t wave,
                               uint32_t *order) {
    enum { SPINS_PER_LOOK = 1 << 10 };
    const double spin_seconds = 0.02;
    const uint32_t *latest = &((const struct swg_host_flags *)module->host_flags)->orders[procedure];
    const double start = swg_clock_seconds();
    for (uint32_t spins = 1;; spins++) {
        *order = __atomic_load_n(latest, __ATOMIC_RELAXED); /* the word is all that it carries */
        if ((*order - wave) % SWG_ORDER_NUMBERS < SWG_ORDER_NUMBERS / 2)
            return cudaSuccess;
        if (spins % SPINS_PER_LOOK != 0 || swg_clock_seconds() < start + spin_seconds)
            continue;
        const cudaError_t error = cudaStreamQuery(module->waves.thread.stream);
        if (error != cudaSuccess && error != cudaErrorNotReady)
            return error;
        nanosleep(&(struct timespec){.tv_nsec = 50000}, NULL);
    }
}

static cudaError_t launch(const struct swg_cuda_waves *waves, cudaKernel_t kernel, uint32_t blocks,
                          uint32_t block_threads, uint32_t shared_bytes) {
    struct cudaLaunchAttribute_st overlap = {.id = cudaLaunchAttributeProgrammaticStreamSerialization,
                                             .val.programmaticStreamSerializationAllowed = 1};
    const cudaLaunchConfig_t config = {.gridDim = {blocks, 1, 1},
                                       .blockDim = {block_threads, 1, 1},
                                       .dynamicSmemBytes = shared_bytes,
                                       .stream = waves->thread.stream,
                                       .attrs = &overlap,
                                       .numAttrs = waves->may_overlap ? 1 : 0};
    return cudaLaunchKernelExC(&config, kernel, NULL);
}

/* To wait for the size of a wave takes as long as a few launches. So once a run has shown itself long, a program of
 * few procedures launches them all, unseen, and only keeps from running too far ahead. */
static cudaError_t launch_wave(const struct swg_cuda_module *module, uint64_t wave, bool *goes_on) {
    enum { FEW_PROCEDURES = 3, LEAD = 3 };
    const struct swg_cuda_waves *waves = &module->waves;
    const bool is_blind = waves->kernel_count <= FEW_PROCEDURES && wave > LEAD;
    SWG_CUDA_TRY(launch(waves, waves->next_wave.handle, 1, 32, 0));
    for (uint32_t i = 0; i < waves->kernel_count && *goes_on; i++) {
        uint32_t order = 0;
        SWG_CUDA_TRY(await_order(module, i, is_blind ? wave - LEAD : wave, &order));
        *goes_on = (order & SWG_ORDER_GOES_ON) != 0;
        const uint32_t blocks = is_blind ? waves->launch.waves.blind_blocks[i] : order / SWG_ORDER_BLOCK;
        if (*goes_on && blocks != 0)
            SWG_CUDA_TRY(launch(waves, waves->kernels[i].handle, blocks, waves->layout.block_threads[i],
                                waves->layout.shared_bytes[i]));
    }
    return cudaSuccess;
}

/* The device ends the loop, also on a failure or at the deadline: it orders an empty wave. */
static cudaError_t launch_waves(const struct swg_cuda_module *module) {
    SWG_CUDA_TRY(swg_cuda_begin(module, &module->waves.thread.request));
    bool goes_on = true;
    for (uint64_t wave = 1; goes_on; wave++)
        SWG_CUDA_TRY(launch_wave(module, wave, &goes_on));
    return cudaSuccess;
}

static void *thread_main(void *loaded) {
    struct swg_cuda_module *module = loaded;
    if (swg_cuda_enter(module->device) != SWG_OK) {
        (void)swg_cuda_give_up(module, cudaErrorDeviceUninitialized);
        return NULL;
    }
    swg_cuda_end(module, launch_waves(module), module->waves.thread.stream);
    (void)swg_cuda_leave(module->device, cudaSuccess, NULL);
    return NULL;
}

cudaError_t swg_cuda_wave_thread_start(struct swg_cuda_module *module, const struct swg_launch_request *request) {
    struct swg_cuda_wave_thread *thread = &module->waves.thread;
    SWG_CUDA_TRY(cudaEventRecord(thread->may_start, request->stream));
    SWG_CUDA_TRY(cudaStreamWaitEvent(thread->stream, thread->may_start, 0));
    thread->request = *request;
    thread->request.launch = &module->waves.launch;
    thread->request.stream = thread->stream;
    thread->is_running = pthread_create(&thread->handle, NULL, thread_main, module) == 0;
    return thread->is_running ? cudaSuccess : cudaErrorOperatingSystem;
}

bool swg_cuda_wave_thread_is_running(struct swg_cuda_wave_thread *thread) {
    thread->is_running = thread->is_running && pthread_tryjoin_np(thread->handle, NULL) == EBUSY;
    return thread->is_running;
}
