/* The tasks that a run starts from. queue/initial_tasks.cuh hands them out on the device. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/base/error.h"
#include "runtime/program.h"

static swg_status check_room(const swg_program *program, size_t queue, size_t more) {
    const size_t held = program->initial[queue].count;
    const char *name = program->names[program->layout.queues[queue].procedure];
    if (program->capacity_is_set && more > program->info.queue_capacity - held)
        return swg_fail(SWG_ERROR_QUEUE_FULL,
                        "the queue of %s is full: its capacity of %" PRIu64
                        " tasks does not hold the initial tasks; raise queue_capacity",
                        name, program->info.queue_capacity);
    if (more > SWG_MAX_QUEUE_CAPACITY - held)
        return swg_fail(SWG_ERROR_INVALID, "%s may have %d initial tasks at most; a range can hold more", name,
                        SWG_MAX_QUEUE_CAPACITY);
    return SWG_OK;
}

/* Yields zeroed room for `count` more tasks. */
static swg_status append(swg_program *program, size_t queue, size_t count, char **slots) {
    SWG_TRY(swg_program_check_idle(program));
    SWG_TRY(check_room(program, queue, count));
    struct swg_initial_tasks *tasks = &program->initial[queue];
    const size_t slot_bytes = swg_slot_bytes(program, queue);
    if (count > tasks->room - tasks->count) {
        const size_t room = tasks->count + count + tasks->count / 2;
        char *grown = realloc(tasks->payloads, room * slot_bytes);
        if (grown == NULL)
            return swg_out_of_memory();
        tasks->payloads = grown;
        tasks->room = room;
    }
    *slots = memset(tasks->payloads + tasks->count * slot_bytes, 0, count * slot_bytes);
    tasks->count += count;
    tasks->changed = true;
    return SWG_OK;
}

swg_status swg_program_check_payload(const swg_program *program, size_t procedure, size_t payload_bytes) {
    SWG_TRY(swg_program_check_procedure(program, procedure));
    return swg_program_check_size(program, procedure, "Payload", payload_bytes,
                                  program->layout.queues[procedure].payload_bytes);
}

swg_status swg_program_push(swg_program *program, size_t procedure, const void *payloads, size_t payload_bytes,
                            size_t count) {
    SWG_TRY(swg_program_check_payload(program, procedure, payload_bytes));
    if (count == 0)
        return SWG_OK;
    SWG_REQUIRE(payloads);
    char *slots = NULL;
    SWG_TRY(append(program, procedure, count, &slots));
    for (size_t i = 0; i < count; i++)
        memcpy(slots + i * swg_slot_bytes(program, procedure), (const char *)payloads + i * payload_bytes,
               payload_bytes);
    return SWG_OK;
}

swg_status swg_program_push_range(swg_program *program, size_t procedure, const void *base, size_t payload_bytes,
                                  uint64_t count) {
    SWG_TRY(swg_program_check_payload(program, procedure, payload_bytes));
    SWG_REQUIRE(base);
    const uint32_t queue = program->layout.queues[procedure].range_queue;
    if (queue == 0)
        return swg_fail(SWG_ERROR_INVALID, "%s takes no ranges: it declares no at(base, index)",
                        program->names[procedure]);
    if (!program->scheduled)
        return swg_fail(SWG_ERROR_INVALID, "the grid baseline takes no ranges");
    if (count == 0)
        return SWG_OK;
    char *slot = NULL;
    SWG_TRY(append(program, queue, 1, &slot));
    const struct swg_range_header header = {0, count};
    memcpy(slot, &header, sizeof header);
    memcpy(slot + sizeof header, base, payload_bytes);
    return SWG_OK;
}

swg_status swg_program_clear(swg_program *program) {
    SWG_REQUIRE(program);
    SWG_TRY(swg_program_check_idle(program));
    for (size_t queue = 0; queue < program->layout.queue_count; queue++)
        program->initial[queue].count = 0;
    return SWG_OK;
}

static void free_on_device(swg_runtime *runtime, struct swg_initial_tasks *tasks) {
    while (tasks->outgrown_count > 0)
        swg_runtime_free(runtime, tasks->outgrown[--tasks->outgrown_count]);
    swg_runtime_free(runtime, tasks->on_device);
    tasks->on_device = NULL;
    tasks->device_room = 0;
    tasks->device_bytes = 0;
}

static swg_status move_on_device(swg_runtime *runtime, struct swg_initial_tasks *tasks, size_t room) {
    void *larger = NULL;
    SWG_TRY(runtime->backend->alloc(runtime->device, room, &larger));
    if (tasks->on_device != NULL)
        tasks->outgrown[tasks->outgrown_count++] = tasks->on_device;
    tasks->on_device = larger;
    tasks->device_room = room;
    tasks->device_bytes += room;
    return SWG_OK;
}

/* The room at least doubles, so all that is outgrown is less than what is in use. */
static swg_status grow_on_device(swg_runtime *runtime, struct swg_initial_tasks *tasks, size_t bytes) {
    const size_t doubled = 2 * tasks->device_room;
    const swg_status status = move_on_device(runtime, tasks, bytes > doubled ? bytes : doubled);
    if (status != SWG_ERROR_MEMORY || tasks->on_device == NULL)
        return status;
    free_on_device(runtime, tasks);
    return move_on_device(runtime, tasks, bytes);
}

static swg_status upload(swg_runtime *runtime, struct swg_initial_tasks *tasks, size_t bytes) {
    if (bytes > tasks->device_room)
        SWG_TRY(grow_on_device(runtime, tasks, bytes));
    SWG_TRY(swg_runtime_upload(runtime, tasks->on_device, tasks->payloads, bytes));
    tasks->changed = false;
    return SWG_OK;
}

/* Whole batches; a small part of an even split, so that workers finish together; and half the deque at most, which
 * leaves room for spawns. */
static uint32_t choose_share(const swg_program *program, uint32_t queue, uint32_t count) {
    enum { SHARES_PER_WORKER = 8 };
    const uint32_t batch = program->layout.queues[queue].batch;
    const uint32_t capacity = program->launch.queues[queue].deque_capacity;
    const uint32_t part = count / program->launch.workers / SHARES_PER_WORKER;
    const uint32_t share = (part < capacity / 2 ? part : capacity / 2) / batch * batch;
    return share > 0 ? share : batch < capacity ? batch : capacity;
}

/* A worker keeps to its shard, so each needs enough of them to even out their tasks. */
static uint32_t choose_shards(uint32_t workers) {
    enum { WORKERS_PER_SHARD = 16 };
    uint32_t shards = SWG_MAX_CURSORS;
    while (shards > 1 && workers < shards * WORKERS_PER_SHARD)
        shards /= 2;
    return shards;
}

swg_status swg_program_upload_initial_tasks(swg_program *program) {
    for (uint32_t queue = 0; queue < program->layout.queue_count; queue++) {
        struct swg_initial_tasks *tasks = &program->initial[queue];
        const uint32_t count = (uint32_t)tasks->count;
        if (tasks->changed)
            SWG_TRY(upload(program->runtime, tasks, count * swg_slot_bytes(program, queue)));
        program->launch.queues[queue].initial = (struct swg_initial_storage){
            tasks->on_device, count, choose_share(program, queue, count), choose_shards(program->launch.workers)};
    }
    return SWG_OK;
}

void swg_program_release_initial_tasks(swg_program *program) {
    for (size_t queue = 0; queue < SWG_MAX_QUEUES; queue++) {
        free(program->initial[queue].payloads);
        free_on_device(program->runtime, &program->initial[queue]);
    }
}
