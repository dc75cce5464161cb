#include "runtime/backend/cpu/stream.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "common/os/clock.h"
#include "runtime/base/error.h"

struct swg_cpu_run {
    struct swg_launch_request request;
    struct swg_launch launch;
    struct swg_cpu_run *next;
};

static void fill(struct swg_stretch stretch, int byte) {
    if (stretch.bytes != 0)
        memset(stretch.memory, byte, stretch.bytes);
}

static enum swg_emulation_end gather(swg_emulated_kernel kernel, struct swg_emulation emulation) {
    emulation.kernel = kernel;
    emulation.blocks = 1;
    emulation.block_threads = 32;
    return swg_emulate(&emulation);
}

static enum swg_emulation_end emulate(const struct swg_emulated_program *program, const struct swg_cpu_run *run,
                                      double *seconds) {
    const struct swg_launch_request *request = &run->request;
    const struct swg_emulation emulation = {.bind = program->bind,
                                            .kernel = program->kernel,
                                            .launch = run->launch,
                                            .blocks = request->grid.blocks,
                                            .block_threads = request->grid.block_threads,
                                            .shared_bytes = request->grid.shared_bytes,
                                            /* or a slice that ran no task would repeat for ever */
                                            .seed = request->seed + run->launch.resumes};
    fill(request->stale, 0);
    const double start = swg_clock_seconds();
    for (size_t i = 0; i < SWG_MAX_EMPTIED; i++)
        fill(request->emptied[i], UINT8_MAX);
    enum swg_emulation_end end =
        request->gathered_bytes != 0 ? gather(program->gather, emulation) : SWG_EMULATION_RETURNED;
    if (end == SWG_EMULATION_RETURNED)
        end = swg_emulate(&emulation);
    if (end == SWG_EMULATION_RETURNED && program->mode->waves)
        end = swg_emulate_waves(&program->waves, emulation);
    *seconds = swg_clock_seconds() - start;
    return end;
}

static struct swg_cpu_run *first_run(struct swg_cpu_stream *stream) {
    pthread_mutex_lock(&stream->lock);
    struct swg_cpu_run *first = stream->first;
    pthread_mutex_unlock(&stream->lock);
    return first;
}

static struct swg_cpu_run *move_on(struct swg_cpu_stream *stream) {
    pthread_mutex_lock(&stream->lock);
    struct swg_cpu_run *done = stream->first;
    struct swg_cpu_run *next = stream->first = done->next;
    pthread_mutex_unlock(&stream->lock);
    free(done);
    return next;
}

static void *serve(void *own) {
    struct swg_cpu_stream *stream = own;
    /* A fiber that overflows its stack leaves no room there for the host's signal handler. */
    char handler_stack[64 << 10];
    stack_t previous;
    (void)sigaltstack(&(stack_t){.ss_sp = handler_stack, .ss_size = sizeof handler_stack}, &previous);
    for (const struct swg_cpu_run *run = first_run(stream); run != NULL; run = move_on(stream)) {
        if (stream->end == SWG_EMULATION_RETURNED) {
            stream->seed = run->request.seed;
            stream->end = emulate(&stream->program, run, &stream->seconds);
        }
    }
    (void)sigaltstack(&previous, NULL);
    return NULL;
}

static void join(struct swg_cpu_stream *stream) {
    if (stream->has_thread)
        pthread_join(stream->thread, NULL);
    stream->has_thread = false;
}

swg_status swg_cpu_stream_add(struct swg_cpu_stream *stream, const struct swg_launch_request *request) {
    struct swg_cpu_run *run = malloc(sizeof *run);
    if (run == NULL)
        return swg_out_of_memory();
    *run = (struct swg_cpu_run){*request, *request->launch, NULL};
    pthread_mutex_lock(&stream->lock);
    const bool is_served = stream->first != NULL;
    *(is_served ? &stream->last->next : &stream->first) = run;
    stream->last = run;
    pthread_mutex_unlock(&stream->lock);
    if (is_served)
        return SWG_OK;
    join(stream);
    const int error = pthread_create(&stream->thread, NULL, serve, stream);
    stream->has_thread = error == 0;
    if (error == 0)
        return SWG_OK;
    (void)move_on(stream);
    return swg_fail(SWG_ERROR_MEMORY, "cannot start the emulator's thread: %s", strerror(error));
}

bool swg_cpu_stream_is_idle(struct swg_cpu_stream *stream) {
    if (first_run(stream) != NULL)
        return false;
    join(stream);
    return true;
}
