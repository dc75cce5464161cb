/* The host's side of a service: submitting tasks to a resident kernel, and receiving their results. */
#include <string.h>

#include "common/os/clock.h"
#include "queue/channel.h"
#include "runtime/base/error.h"
#include "runtime/program.h"

enum { WORD_DATA_BYTES = 4, LEAST_CAPACITY = 32 /* a warp's results at once */, MOST_CHANNEL_WORDS = 1 << 26 };

static uint32_t words_for(size_t bytes) { return (uint32_t)((bytes + WORD_DATA_BYTES - 1) / WORD_DATA_BYTES); }

static size_t data_bytes(size_t record_bytes, uint32_t word) {
    const size_t left = record_bytes - (size_t)word * WORD_DATA_BYTES;
    return left < WORD_DATA_BYTES ? left : WORD_DATA_BYTES;
}

static struct swg_channel channel_at(const swg_program *program, size_t index) {
    return swg_channel_at(program->launch.channels, program->launch.channel_words, (uint32_t)index);
}

static size_t channel_bytes(const swg_program *program) {
    return 2 * program->procedure_count * (program->launch.channel_words + (size_t)SWG_CHANNEL_HEADER_WORDS) *
           sizeof(uint64_t);
}

swg_status swg_service_create(swg_program *program, uint32_t capacity) {
    uint32_t record_words = 0;
    for (const struct swg_queue_layout *queue = program->layout.queues;
         queue < program->layout.queues + program->procedure_count; queue++) {
        const uint32_t words =
            words_for(queue->payload_bytes > queue->result_bytes ? queue->payload_bytes : queue->result_bytes);
        record_words = words > record_words ? words : record_words;
    }
    const uint64_t wanted = (uint64_t)(capacity > LEAST_CAPACITY ? capacity : LEAST_CAPACITY) * record_words;
    if (wanted > MOST_CHANNEL_WORDS)
        return swg_fail(SWG_ERROR_INVALID, "service_capacity may be %u at most with these payloads and results",
                        MOST_CHANNEL_WORDS / record_words);
    for (program->launch.channel_words = LEAST_CAPACITY; program->launch.channel_words < wanted;)
        program->launch.channel_words *= 2;
    void *memory = NULL;
    SWG_TRY(program->runtime->backend->alloc_mapped(program->runtime->device, channel_bytes(program), &memory));
    program->launch.channels = memory;
    return SWG_OK;
}

void swg_service_destroy(swg_program *program) {
    if (swg_is_service(program) && !program->runtime->kernel_abandoned)
        program->runtime->backend->free_mapped(program->runtime->device, program->launch.channels);
}

/* A thread may still be in a call on the last run. It learns of the new one under either lock. */
void swg_service_reset(swg_program *program) {
    struct swg_service *service = &program->service;
    pthread_mutex_lock(&service->inlet_lock);
    pthread_mutex_lock(&service->outlet_lock);
    memset(program->launch.channels, 0, channel_bytes(program));
    memset(service->positions, 0, sizeof service->positions);
    service->submitted = 0;
    __atomic_fetch_add(&service->run_number, 1, __ATOMIC_RELAXED);
    pthread_mutex_unlock(&service->outlet_lock);
    pthread_mutex_unlock(&service->inlet_lock);
}

static swg_status check_service(const swg_program *program) {
    SWG_REQUIRE(program);
    if (!swg_is_service(program))
        return swg_fail(SWG_ERROR_INVALID, "the program is no service; set service_capacity to make one");
    return SWG_OK;
}

static uint32_t run_number(const swg_program *program) {
    return __atomic_load_n(&program->service.run_number, __ATOMIC_RELAXED);
}

/* One side's wait for the other. */
struct waiting {
    double seconds;
    double since; /* 0 until the first pause, so that a call that need not wait reads no clock */
};

/* False when the time is up. */
static bool pause_once(struct waiting *waiting) {
    static const double spin_seconds = 100e-6; /* a system call would take longer than a round trip */
    const double now = swg_clock_seconds();
    waiting->since = waiting->since == 0 ? now : waiting->since;
    const double waited = now - waiting->since;
    const bool is_up = waiting->seconds >= 0 && waited >= waiting->seconds;
    if (!is_up && waited > spin_seconds)
        swg_pause_after(waited);
    return !is_up;
}

/* Under the inlets' lock. Writes as many tasks as there is room for, and returns how many. */
static size_t write_tasks(swg_program *program, size_t procedure, const char *payloads, size_t bytes, size_t count) {
    const struct swg_channel inlet = channel_at(program, 2 * procedure);
    uint32_t position = program->service.positions[2 * procedure];
    const uint32_t words = words_for(bytes);
    /* Relaxed: the kernel moves it only after it has used what it read. A late report may set it back for a while. */
    const uint32_t used = swg_channel_distance(__atomic_load_n(inlet.taken, __ATOMIC_RELAXED), position);
    const size_t room = used < inlet.size ? (inlet.size - used) / words : 0;
    count = count < room ? count : room;
    for (const char *payload = payloads; payload < payloads + count * bytes; payload += bytes) {
        for (uint32_t word = 0; word < words; word++, position++) {
            uint32_t data = 0;
            if (data_bytes(bytes, word) == WORD_DATA_BYTES) /* a constant size, so that this is one load */
                memcpy(&data, payload + (size_t)word * WORD_DATA_BYTES, WORD_DATA_BYTES);
            else
                memcpy(&data, payload + (size_t)word * WORD_DATA_BYTES, data_bytes(bytes, word));
            /* Pairs with the acquire in Listener::fetch. */
            __atomic_store_n(swg_channel_word(inlet, position), swg_channel_pack(position, data), __ATOMIC_RELEASE);
        }
    }
    program->service.positions[2 * procedure] = position;
    program->service.submitted += (uint32_t)count;
    return count;
}

swg_status swg_program_submit(swg_program *program, size_t procedure, const void *payloads, size_t payload_bytes,
                              size_t count, double seconds, size_t *accepted) {
    SWG_REQUIRE(accepted);
    *accepted = 0;
    SWG_TRY(check_service(program));
    SWG_TRY(swg_program_check_payload(program, procedure, payload_bytes));
    if (count > 0)
        SWG_REQUIRE(payloads);
    struct swg_service *service = &program->service;
    const uint32_t run = run_number(program);
    for (struct waiting waiting = {.seconds = seconds};;) {
        pthread_mutex_lock(&service->inlet_lock);
        const bool is_open =
            service->is_open && run == run_number(program) && !swg_watcher_kernel_is_gone(&service->watcher);
        if (is_open && count > 0)
            *accepted += write_tasks(program, procedure, (const char *)payloads + *accepted * payload_bytes,
                                     payload_bytes, count - *accepted);
        pthread_mutex_unlock(&service->inlet_lock);
        if (!is_open)
            return swg_fail(SWG_ERROR_INVALID,
                            "the service is not open: it was not started, was closed, or has failed");
        if (*accepted == count)
            return SWG_OK;
        if (!pause_once(&waiting))
            return swg_fail(SWG_PENDING, "the inlet of %s is full", program->names[procedure]);
    }
}

static bool read_result(struct swg_channel outlet, uint32_t position, char *result, size_t bytes) {
    for (uint32_t word = 0; word < words_for(bytes); word++, position++) {
        /* Pairs with the release in send_results. */
        const uint64_t found = __atomic_load_n(swg_channel_word(outlet, position), __ATOMIC_ACQUIRE);
        if (!swg_channel_holds(found, position))
            return false;
        const uint32_t data = (uint32_t)found;
        memcpy(result + (size_t)word * WORD_DATA_BYTES, &data, data_bytes(bytes, word));
    }
    return true;
}

/* Under the outlets' lock. */
static size_t read_results(swg_program *program, size_t procedure, char *results, size_t bytes, size_t most) {
    const struct swg_channel outlet = channel_at(program, 2 * procedure + 1);
    uint32_t *position = &program->service.positions[2 * procedure + 1];
    size_t count = 0;
    for (; count < most && read_result(outlet, *position, results + count * bytes, bytes); count++)
        *position += words_for(bytes);
    if (count > 0) /* after the reads, so that no sender overwrites them; pairs with nothing */
        __atomic_store_n(outlet.taken, *position, __ATOMIC_RELEASE);
    return count;
}

swg_status swg_program_receive(swg_program *program, size_t procedure, void *results, size_t result_bytes, size_t most,
                               double seconds, size_t *count) {
    SWG_REQUIRE(count);
    *count = 0;
    SWG_TRY(check_service(program));
    SWG_TRY(swg_program_check_procedure(program, procedure));
    SWG_REQUIRE(results);
    SWG_TRY(swg_program_check_size(program, procedure, "Result", result_bytes,
                                   program->layout.queues[procedure].result_bytes));
    if (result_bytes == 0 || most == 0)
        return swg_fail(SWG_ERROR_INVALID, most == 0 ? "there is no room for a result of %s" : "%s declares no Result",
                        program->names[procedure]);
    const uint32_t run = run_number(program);
    for (struct waiting waiting = {.seconds = seconds};;) {
        const bool had_ended =
            swg_watcher_kernel_is_gone(&program->service.watcher); /* first, so that none is missed */
        pthread_mutex_lock(&program->service.outlet_lock);
        const bool is_same_run = run == run_number(program);
        *count = is_same_run ? read_results(program, procedure, results, result_bytes, most) : 0;
        pthread_mutex_unlock(&program->service.outlet_lock);
        if (*count > 0 || had_ended || !is_same_run)
            return SWG_OK;
        if (!pause_once(&waiting))
            return swg_fail(SWG_PENDING, "no result of %s has come", program->names[procedure]);
    }
}

void swg_service_set_open(swg_program *program, bool is_open) {
    pthread_mutex_lock(&program->service.inlet_lock);
    program->service.is_open = is_open;
    pthread_mutex_unlock(&program->service.inlet_lock);
}

swg_status swg_program_close(swg_program *program) {
    SWG_TRY(check_service(program));
    pthread_mutex_lock(&program->service.inlet_lock);
    program->service.is_open = false;
    /* Relaxed: the count is in the word itself. */
    __atomic_store_n(&program->launch.host_flags->close, UINT64_C(1) << 32 | program->service.submitted,
                     __ATOMIC_RELAXED);
    pthread_mutex_unlock(&program->service.inlet_lock);
    return SWG_OK;
}
