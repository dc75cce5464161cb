/* A program's state, shared by the files that make up its life: program.c creates it, shape.c sizes its grid,
 * queue_memory.c allocates, initial_tasks.c fills it, run.c runs it and results.c reads what came of that. */
#ifndef SWINGLE_RUNTIME_PROGRAM_H
#define SWINGLE_RUNTIME_PROGRAM_H

#include <pthread.h>

#include "runtime/backend/runtime.h"
#include "runtime/backend/stop.h"
#include "runtime/backend/watcher.h"
#include "runtime/profile/activity.h"

enum { SWG_MAX_QUEUE_CAPACITY = 1 << 30, SWG_MAX_OUTGROWN = 30 /* so many doublings reach that */ };

/* A queue's initial tasks: gathered on the host, and uploaded by the next start. */
struct swg_initial_tasks {
    char *payloads; /* each padded to whole quads */
    size_t count;
    size_t room;
    void *on_device;
    size_t device_room;
    void *outgrown[SWG_MAX_OUTGROWN]; /* kept, since to free device memory waits for every kernel on the device */
    size_t outgrown_count;
    size_t device_bytes; /* of all these */
    bool changed;
};

struct swg_run {
    bool going;
    bool overdue; /* its wait has already returned an error, but its kernel has not returned */
    double timeout_seconds;
    double deadline;
    double stop_asked_at; /* 0 if it was not */
    uint64_t phase;
    bool paused;
    uint32_t initial_tasks[SWG_MAX_QUEUES];
};

struct swg_service {
    uint32_t run_number; /* changes under both locks */
    pthread_mutex_t inlet_lock;
    bool is_open;
    uint32_t submitted;
    uint32_t positions[2 * SWG_MAX_PROCEDURES]; /* the host's, in each channel */
    pthread_mutex_t outlet_lock;
    struct swg_watcher watcher;
};

struct swg_program {
    swg_runtime *runtime;
    char *names[SWG_MAX_PROCEDURES];
    size_t procedure_count;
    struct swg_layout layout;
    bool scheduled;
    void *module;

    swg_program_info info;
    struct swg_launch launch;
    bool capacity_is_set; /* by the caller; the default grows to hold the initial tasks */

    /* One allocation. The part that must be zero after a failed run comes first. */
    void *memory;
    size_t memory_bytes;
    size_t zeroed_bytes;
    bool needs_zeroing;

    struct swg_initial_tasks initial[SWG_MAX_QUEUES];
    struct swg_run run;
    struct swg_service service;
    struct swg_activity activity;
    void *snapshot;           /* made by the first run that may pause */
    struct swg_cell *carried; /* the merged report of a run's earlier kernels */
    struct swg_cell *reports; /* room for every warp's; after a run, the first holds them all merged */
};

static inline size_t swg_slot_bytes(const swg_program *program, size_t queue) {
    return (size_t)program->layout.queues[queue].quads * SWG_QUAD_BYTES;
}

static inline size_t swg_report_cells(const swg_program *program) {
    return swg_report_total(program->layout.queue_count, program->layout.total_count);
}

static inline bool swg_runs_in_waves(const swg_program *program) {
    return program->layout.waves.driver != SWG_NO_WAVES;
}

/* Of swg_kernel, which in a wave baseline only prepares the run. */
static inline uint32_t swg_kernel_blocks(const swg_program *program) {
    return swg_runs_in_waves(program) ? SWG_WAVE_REPORT_BLOCKS : program->info.blocks;
}

static inline size_t swg_report_count(const swg_program *program) {
    return (size_t)swg_kernel_blocks(program) * program->layout.block_threads / 32;
}

static inline bool swg_is_service(const swg_program *program) { return program->launch.channels != NULL; }

static inline bool swg_has_policy(const swg_program *program) {
    return program->scheduled && !swg_runs_in_waves(program);
}

static inline uint64_t swg_merged_cell(const swg_program *program, size_t queue, enum swg_queue_cell cell) {
    return program->reports[swg_report_queue((uint32_t)queue, cell)].bits;
}

static inline bool swg_is_cancelled(const swg_program *program) {
    return (__atomic_load_n(&program->launch.host_flags->stop, __ATOMIC_RELAXED) & SWG_STOP_BY_CANCEL) != 0;
}

static inline size_t swg_snapshot_bytes(const swg_program *program) {
    return (size_t)program->info.blocks * program->info.shared_bytes;
}

/* program.c */
swg_status swg_program_check_procedure(const swg_program *program, size_t procedure);
swg_status swg_program_check_size(const swg_program *program, size_t procedure, const char *what, size_t given,
                                  size_t wanted);

/* shape.c: sets the blocks, the workers and the deques. */
swg_status swg_program_choose_shape(swg_program *program, const swg_program_config *config);

/* queue_memory.c */
swg_status swg_program_allocate(swg_program *program, uint64_t queue_capacity);

/* initial_tasks.c */
swg_status swg_program_check_payload(const swg_program *program, size_t procedure, size_t payload_bytes);
swg_status swg_program_upload_initial_tasks(swg_program *program);
void swg_program_release_initial_tasks(swg_program *program);

/* run.c */
swg_status swg_program_check_idle(swg_program *program);
void swg_program_stop(swg_program *program);

/* pauses.c: prepare sets the parts of the launch that tell which tasks to run and when to leave. */
swg_status swg_pauses_check(const swg_program *program, const swg_run_config *config, bool resumes);
swg_status swg_pauses_prepare(swg_program *program, const swg_run_config *config, bool resumes);
bool swg_pauses_left_tasks(const swg_program *program);

/* service.c */
swg_status swg_service_create(swg_program *program, uint32_t capacity);
void swg_service_destroy(swg_program *program);
void swg_service_reset(swg_program *program);
void swg_service_set_open(swg_program *program, bool is_open);

/* census.c: add_census appends to the latest error what waited and what ran, and returns `status`. */
uint64_t swg_program_queued(const swg_program *program, size_t queue);
swg_status swg_program_add_census(swg_program *program, swg_status status, bool has_returned);

/* results.c: reads the outcome and the reports of a kernel that has returned. */
swg_status swg_program_collect(swg_program *program);

#endif
