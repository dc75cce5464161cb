/* A thread that launches a service's kernel and watches for its return, so that the caller's threads make no call of
 * CUDA while it is resident.
 *
 * Any thread of the process may make a call that waits for the device, and some of those hold a lock of the driver
 * meanwhile. If that stalled the thread that feeds or closes the service, neither could ever go on. */
#ifndef SWINGLE_RUNTIME_BACKEND_WATCHER_H
#define SWINGLE_RUNTIME_BACKEND_WATCHER_H

#include <pthread.h>

#include "runtime/backend/backend.h"

enum swg_watcher_stage { SWG_KERNEL_GONE, SWG_KERNEL_LAUNCHING, SWG_KERNEL_LAUNCHED };

/* Zeros at first. */
struct swg_watcher {
    const struct swg_backend_ops *backend;
    void *module;
    struct swg_launch_request request;
    struct swg_launch launch; /* a copy, since Args may change once start has returned */
    pthread_t thread;
    bool has_thread;
    bool must_quit;
    enum swg_watcher_stage stage;

    /* The thread's, until the kernel is gone. */
    bool was_launched;
    swg_status status;
    double seconds;
    char error[256];
};

/* As the back end's start and poll. The stream must not be cudaStreamPerThread, which means another on this thread. */
swg_status swg_watcher_start(struct swg_watcher *watcher, const struct swg_backend_ops *backend, void *module,
                             const struct swg_launch_request *request);
swg_status swg_watcher_poll(struct swg_watcher *watcher, double *seconds);

/* Any thread. */
bool swg_watcher_kernel_is_gone(const struct swg_watcher *watcher);

/* Ends the thread, even if the kernel goes on. */
void swg_watcher_stop(struct swg_watcher *watcher);

#endif
