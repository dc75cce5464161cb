#include "runtime/backend/watcher.h"

#include <stdio.h>
#include <string.h>

#include "common/os/clock.h"
#include "runtime/base/error.h"

/* The acquire pairs with the releases in watch, and so shows all that the kernel and the thread wrote. */
static enum swg_watcher_stage stage_of(const struct swg_watcher *watcher) {
    return __atomic_load_n(&watcher->stage, __ATOMIC_ACQUIRE);
}

static swg_status await_return(struct swg_watcher *watcher) {
    const double start = swg_clock_seconds();
    for (;;) {
        const swg_status status = watcher->backend->poll(watcher->module, &watcher->seconds);
        if (status != SWG_PENDING || __atomic_load_n(&watcher->must_quit, __ATOMIC_RELAXED))
            return status;
        swg_pause_after(swg_clock_seconds() - start);
    }
}

static void *watch(void *own) {
    struct swg_watcher *watcher = own;
    watcher->status = watcher->backend->start(watcher->module, &watcher->request);
    watcher->was_launched = watcher->status == SWG_OK;
    if (watcher->was_launched) {
        __atomic_store_n(&watcher->stage, SWG_KERNEL_LAUNCHED, __ATOMIC_RELEASE);
        watcher->status = await_return(watcher);
    }
    (void)snprintf(watcher->error, sizeof watcher->error, "%s", swg_last_error());
    __atomic_store_n(&watcher->stage, SWG_KERNEL_GONE, __ATOMIC_RELEASE);
    return NULL;
}

/* A launch ends by recording an event on the stream, which should come before the caller's next work there. But that
 * call can stall, so after a while it is enough that the kernel has set its `started` flag. */
static swg_status await_launch(struct swg_watcher *watcher, const uint32_t *kernel_has_started) {
    static const double patience_seconds = 0.1;
    const double start = swg_clock_seconds();
    while (stage_of(watcher) == SWG_KERNEL_LAUNCHING) {
        const double waited = swg_clock_seconds() - start;
        if (waited > patience_seconds && __atomic_load_n(kernel_has_started, __ATOMIC_RELAXED) != 0)
            break;
        swg_pause_after(waited);
    }
    if (stage_of(watcher) != SWG_KERNEL_GONE || watcher->was_launched)
        return SWG_OK;
    return swg_watcher_poll(watcher, &(double){0});
}

swg_status swg_watcher_start(struct swg_watcher *watcher, const struct swg_backend_ops *backend, void *module,
                             const struct swg_launch_request *request) {
    watcher->backend = backend;
    watcher->module = module;
    watcher->request = *request;
    watcher->launch = *request->launch;
    watcher->request.launch = &watcher->launch;
    watcher->must_quit = false;
    __atomic_store_n(&watcher->stage, SWG_KERNEL_LAUNCHING, __ATOMIC_RELAXED);
    const int error = pthread_create(&watcher->thread, NULL, watch, watcher);
    watcher->has_thread = error == 0;
    if (error == 0)
        return await_launch(watcher, &request->launch->host_flags->started);
    __atomic_store_n(&watcher->stage, SWG_KERNEL_GONE, __ATOMIC_RELAXED);
    return swg_fail(SWG_ERROR_MEMORY, "cannot start the service's thread: %s", strerror(error));
}

bool swg_watcher_kernel_is_gone(const struct swg_watcher *watcher) { return stage_of(watcher) == SWG_KERNEL_GONE; }

swg_status swg_watcher_poll(struct swg_watcher *watcher, double *seconds) {
    if (!swg_watcher_kernel_is_gone(watcher))
        return SWG_PENDING;
    swg_watcher_stop(watcher);
    *seconds = watcher->seconds;
    return watcher->status == SWG_OK ? SWG_OK : swg_fail(watcher->status, "%s", watcher->error);
}

void swg_watcher_stop(struct swg_watcher *watcher) {
    if (!watcher->has_thread)
        return;
    __atomic_store_n(&watcher->must_quit, true, __ATOMIC_RELAXED);
    pthread_join(watcher->thread, NULL);
    watcher->has_thread = false;
}
