/* Swingle: many small, irregular tasks inside one resident GPU kernel.
 *
 * Create a runtime, compose a program from procedures and a policy, push its initial tasks, start it and wait.
 * These hold for every call, unless it says otherwise:
 *
 * Threads    Use a runtime and its programs from one thread at a time. Different runtimes are independent, and a call
 *            that takes neither may come from any thread.
 * Ownership  What you pass is copied, or done with, by the time the call returns. Strings that it returns are the
 *            library's, and last for ever.
 * Errors     A status other than SWG_OK leaves its cause in swg_last_error. Any call may give SWG_ERROR_INVALID,
 *            SWG_ERROR_MEMORY, SWG_ERROR_DEVICE or SWG_ERROR_FATAL; each names the others that it can.
 * Structs    One that begins with `size` may grow at its end: zero it, and set `size` to its sizeof. A zero field asks
 *            for the default. */
#ifndef SWINGLE_SWINGLE_H
#define SWINGLE_SWINGLE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum swg_status {
    SWG_OK = 0,
    SWG_PENDING,           /* the call gave up waiting; the run goes on */
    SWG_PAUSED,            /* the kernel has returned with tasks left, for swg_program_resume */
    SWG_ERROR_INVALID,     /* a bad argument, or a call out of order */
    SWG_ERROR_UNAVAILABLE, /* no such back end, device, driver or compiler here; a full or failing disk */
    SWG_ERROR_COMPILE,     /* the text holds the compiler's messages */
    SWG_ERROR_MEMORY,      /* host or device memory ran out */
    SWG_ERROR_DEVICE,      /* a CUDA call failed */
    SWG_ERROR_QUEUE_FULL,  /* the text names the procedure, the capacity and the setting to raise */
    SWG_ERROR_TIMEOUT,     /* the run was stopped at its deadline */
    SWG_ERROR_CANCELLED,   /* by swg_program_cancel */
    SWG_ERROR_TASK,        /* a task failed the run */
    SWG_ERROR_DEPENDENCY,  /* the run ended with a counter or promise open, or a task misused one, or a cell */
    SWG_ERROR_SCHEDULER,   /* the policy lost or repeated a task, or the CPU back end found a deadlock */
    SWG_ERROR_FATAL        /* a procedure faulted or never returned: the device is unusable until the process ends */
} swg_status;

/* The cause of this thread's latest error. Valid until its next call into the library. */
const char *swg_last_error(void);
/* Such as "0.2.0". */
const char *swg_version(void);

/* ---- Policies ---- */

/* The built-in policies, by index from 0; NULL past the last. */
const char *swg_policy_name(size_t index);
const char *swg_policy_summary(size_t index);

/* In place of a policy: no scheduler, but one ordinary kernel over the pushed tasks, which must not spawn. */
#define SWG_BASELINE_GRID "grid"
/* Nor have these a resident kernel, but they run any program: in waves, with a kernel for each procedure. The host
 * launches them, or a loop in a CUDA graph, or the device. Where one cannot work, swg_program_create gives
 * SWG_ERROR_UNAVAILABLE. Under "launch", work put on the stream after swg_program_start does not wait for the run. */
#define SWG_BASELINE_LAUNCH "launch"
#define SWG_BASELINE_GRAPH "graph"
#define SWG_BASELINE_CDP "cdp"

/* ---- Runtimes ---- */

typedef struct swg_runtime swg_runtime;

typedef enum swg_backend {
    SWG_BACKEND_AUTO = 0, /* CUDA if a GPU can be used, else the CPU, where device pointers are not valid */
    SWG_BACKEND_CUDA,
    SWG_BACKEND_CPU /* the same device code on fibers; its times are emulated */
} swg_backend;

typedef struct swg_runtime_config {
    size_t size;
    swg_backend backend;
    int device;
} swg_runtime_config;

typedef struct swg_runtime_info {
    size_t size;
    swg_backend backend; /* never AUTO */
    int device;
    int architecture; /* 90 for sm_90; 0 on the CPU */
    int multiprocessors;
    int driver_version; /* 13000 for CUDA 13.0; 0 on the CPU */
    uint64_t l2_bytes;
    uint64_t free_bytes;
    uint64_t total_bytes;
    char name[256];
    uint64_t pool_bytes; /* of all its pools; see swg_runtime_set_pool */
} swg_runtime_info;

/* The number of CUDA devices: 0 with no GPU or driver, or in a CPU-only build. */
int swg_device_count(void);

/* Opens a device, in its primary context. `config` may be NULL. The runtime is yours to destroy, and NULL after an
 * error. SWG_ERROR_UNAVAILABLE: no such device, or a missing or too old driver. */
swg_status swg_runtime_create(const swg_runtime_config *config, swg_runtime **runtime);
/* After its programs and its memory. NULL is allowed. */
void swg_runtime_destroy(swg_runtime *runtime);
/* `free_bytes` and `pool_bytes` are as of this call. */
swg_status swg_runtime_get_info(swg_runtime *runtime, swg_runtime_info *info);

/* Sizes the pool of pages behind all queues, which each run borrows until its outcome; services, and runs that overlap,
 * get another. `device_memory` is NULL for the library to allocate it. Otherwise it is aligned to 16 bytes and borrowed
 * until the next such call or the runtime's end. NULL and 0 ask for the default, which fits the largest program so far;
 * so does an error other than SWG_ERROR_INVALID. Refused while a run is going or paused, or a program with a
 * captured run exists. Waits as swg_runtime_free does. */
swg_status swg_runtime_set_pool(swg_runtime *runtime, void *device_memory, size_t bytes);

/* Zeroed memory that tasks can reach, on either back end; NULL for 0 bytes. It is yours to free. On CUDA, any device
 * pointer of your own does as well. */
swg_status swg_runtime_alloc(swg_runtime *runtime, size_t bytes, void **device_memory);
/* NULL is allowed. On CUDA this waits for all work on the device, a resident kernel included. */
void swg_runtime_free(swg_runtime *runtime, void *device_memory);
/* Each has finished when it returns. They use a stream of their own, and do not wait for work on yours. */
swg_status swg_runtime_zero(swg_runtime *runtime, void *device_memory, size_t bytes);
swg_status swg_runtime_upload(swg_runtime *runtime, void *device_memory, const void *host_memory, size_t bytes);
swg_status swg_runtime_download(swg_runtime *runtime, void *host_memory, const void *device_memory, size_t bytes);

/* ---- Programs ---- */

typedef struct swg_program swg_program;

/* Device source. A name that ends in ".cu" is compiled into the program; a text of any other name can be #included.
 * If `text` is NULL, `name` is the path of a file, which is read along with the files that it includes by "...". */
typedef struct swg_source {
    const char *name;
    const char *text;
} swg_source;

/* How much of a run is timed. Each level adds to the one before, and costs more: see docs/tracing.md. */
enum {
    SWG_PROFILE_PROCEDURES = 1, /* see swg_procedure_info */
    SWG_PROFILE_WORKERS = 2     /* see swg_program_info; a baseline has no workers, and leaves those figures 0 */
};

typedef struct swg_program_config {
    size_t size;
    const swg_source *sources;
    size_t source_count;
    const char *const *procedures; /* struct names (see procedure.cuh); later calls use their indices */
    size_t procedure_count;
    const char *const *defines; /* "NAME" or "NAME=VALUE" */
    size_t define_count;
    const char *policy;        /* default "steal"; with a dot or a slash, the name of a source or the path of a file */
    uint64_t queue_capacity;   /* a limit on each procedure's tasks in global memory; by default only the pool's size */
    uint32_t deque_capacity;   /* tasks per procedure and worker in shared memory; by default what fits */
    uint32_t blocks;           /* by default what the device keeps resident */
    uint32_t profile;          /* 0, or a level of SWG_PROFILE_ */
    uint32_t service_capacity; /* not 0 makes a service, whose inlets and outlets each hold at least so many tasks */
    uint32_t free_multiprocessors; /* left wholly to other kernels; each of the rest then runs one block */
    uint64_t trace_capacity;       /* not 0 traces each run, with room for so many events; 1000000 suits a viewer */
    uint64_t workers;     /* in place of `blocks`: so many warps, or teams if all procedures have one wide width */
    uint32_t runs_graphs; /* not 0 allows swg_program_set_graph, and adds 4 bytes to each task */
} swg_program_config;

typedef struct swg_kernel_info {
    size_t size;
    uint32_t registers;   /* per thread; 0 on the CPU */
    uint32_t spill_bytes; /* per thread, as the assembler counts its spill stores */
    uint32_t block_threads;
    uint32_t cached;             /* 1 if nothing had to be compiled */
    uint64_t least_shared_bytes; /* that a block needs; its deques grow into what the device has left */
} swg_kernel_info;

/* Compiles a program for an architecture (90 for sm_90; 0 for the CPU back end) into the cache. Needs no GPU.
 * SWG_ERROR_COMPILE; SWG_ERROR_UNAVAILABLE: no toolkit or compiler for it. */
swg_status swg_compile(const swg_program_config *config, int architecture, swg_kernel_info *info);

/* Compiles the program or finds it in the cache, loads it, and makes room for its queues. The program is yours to
 * destroy, and NULL after an error. Fails as swg_compile does; SWG_ERROR_INVALID also names a limit that the program is
 * past. */
swg_status swg_program_create(swg_runtime *runtime, const swg_program_config *config, swg_program **program);
/* Stops a run that is still going, and waits for that. NULL is allowed. */
void swg_program_destroy(swg_program *program);

/* Sets a procedure's Args, which its tasks read in every later run. They start as zeros. Memory that Args or
 * a payload points to is borrowed: keep it until swg_program_wait has given the run's outcome. */
swg_status swg_program_set_args(swg_program *program, size_t procedure, const void *args, size_t args_bytes);

/* Adds initial tasks from host memory. Every later run starts from all of them, until swg_program_clear. These four
 * are refused while a run is going or paused, unless it was queued or captured: that one keeps the tasks that it had.
 * SWG_ERROR_QUEUE_FULL: more than queue_capacity; none is added. */
swg_status swg_program_push(swg_program *program, size_t procedure, const void *payloads, size_t payload_bytes,
                            size_t count);
/* Adds the initial tasks Procedure::at(base, i) for i below `count`. Workers split the range as they take it. */
swg_status swg_program_push_range(swg_program *program, size_t procedure, const void *base, size_t payload_bytes,
                                  uint64_t count);
/* Adds the initial tasks in an array in device memory, which each run reads as it starts, after the work before it on
 * its stream. They are `count`; or if `device_count` is not NULL, as many as that word of device memory then says, and
 * a run that finds more than `count` there fails with SWG_ERROR_INVALID. Both are borrowed until swg_program_clear and
 * the outcome of every run that has them. A procedure takes one such array. */
swg_status swg_program_push_device(swg_program *program, size_t procedure, const void *device_payloads,
                                   size_t payload_bytes, size_t count, const uint32_t *device_count);
/* Drops the initial tasks of all procedures. A graph stays. */
swg_status swg_program_clear(swg_program *program);

/* ---- Graphs ---- */

/* Tasks, called nodes and numbered from 0, with edges that say which follows which. See docs/graphs.md. */
typedef struct swg_graph {
    size_t size;
    size_t node_count;          /* under 2^27 */
    const uint32_t *procedures; /* of each node; by default all are of the first */
    const void *payloads;       /* one for each node, so many bytes apart: with `procedures`, the largest or more */
    size_t payload_bytes;
    const double *costs; /* how long each node takes, in any unit, which only decides the order; by default 1 */

    /* Pairs of nodes, the earlier first; under 2^31, and repeats count once. */
    const uint32_t (*edges)[2];
    size_t edge_count;
    /* Or else a function that gives the number of a node's predecessors, and points to them until its next call. */
    size_t (*rule)(void *context, uint32_t node, const uint32_t **predecessors);
    void *rule_context;

    /* Device memory, borrowed, that holds the cells of <swingle/cell.cuh>. Each run empties it as it starts. */
    void *cells;
    size_t cell_bytes;
} swg_graph;

/* Orders the graph, and gives it to the program in place of any other. Every later run runs each node once, after its
 * predecessors, beside the initial tasks. SWG_ERROR_INVALID names a node on a cycle, or one out of range. After an
 * error the program keeps the graph that it had. Refused while a run is going or paused, and once one has been
 * captured. One with no nodes drops the graph. To replace one waits as swg_runtime_free does. */
swg_status swg_program_set_graph(swg_program *program, const swg_graph *graph);

/* ---- Runs ---- */

typedef struct swg_run_config {
    size_t size;
    void *stream;           /* a cudaStream_t, borrowed until the outcome; the CPU back end ignores it */
    double timeout_seconds; /* from the start call; default 60; for a service, 60 from its close */
    uint64_t seed;          /* of the policy's random choices and the CPU back end's interleaving */
    double slice_seconds;   /* not 0: pause after this long, once the running tasks have ended */
    uint32_t held_mask;     /* bit i: procedure i's tasks wait, and the run pauses when only such tasks are left */
} swg_run_config;

/* Puts a run on the stream and returns. `config` may be NULL. Later work on the stream goes ahead even if the run
 * fails, so always wait for the outcome. It may allocate device memory, but frees none unless that runs out. */
swg_status swg_program_start(swg_program *program, const swg_run_config *config);

/* The same, but behind the runs that this call has queued and nobody has waited for. Each has the Args and initial
 * tasks of the time of its call, and its timeout counts from the end of the one before. One wait serves them all: it
 * gives the first failure, after which the rest were skipped, or else the last run's results. Not for a service, a
 * slice, a held procedure, a trace, SWG_PROFILE_WORKERS or a baseline that runs in waves.
 *
 * If the stream is being captured in a CUDA graph, either call adds such a run to the graph. Each replay then queues
 * it, and a wait at any later time serves the replays launched so far. The graph borrows the program, which from then
 * on keeps a pool for itself, and its swg_graph. The library cannot order what is in a graph: capture its runs
 * on one stream, and do not replay them while another stream has a run of the program. */
swg_status swg_program_enqueue(swg_program *program, const swg_run_config *config);

/* Goes on with a paused run, under a new config. Its dependencies are intact and its figures and totals add up. Until
 * it has ended or is cancelled, the initial tasks cannot change and no other run can start; Args can change. */
swg_status swg_program_resume(swg_program *program, const swg_run_config *config);

/* Any thread. Stops the run between tasks, whether it is going or paused. Its wait or resume returns
 * SWG_ERROR_CANCELLED, unless it ends first. With no run, this does nothing; but once a run has been captured, it
 * stops all runs and replays until the next wait. */
void swg_program_cancel(swg_program *program);

#define SWG_WAIT_FOREVER (-1.0)

/* Waits up to `seconds` for the run to end and returns its outcome, or SWG_PENDING if it is still going. Even
 * SWG_WAIT_FOREVER returns soon after the run's own timeout. The outcome, which may be any status from SWG_PAUSED and
 * SWG_ERROR_QUEUE_FULL on, is given once. After any error but SWG_ERROR_FATAL the program can run
 * again. A kernel that timed out before it could start still starts when its stream gets to it, and runs a few tasks
 * before it stops: until then its memory is in use, and the program cannot be started. */
swg_status swg_program_wait(swg_program *program, double seconds);

/* ---- Services ----
 *
 * The run of a service goes on until it is closed, and any thread may make these calls once it has started. Those that
 * wait do so for up to `seconds`, or SWG_WAIT_FOREVER, and then return SWG_PENDING. */

/* Adds tasks, which see all that this thread wrote before. Waits while the inlet is full. */
swg_status swg_program_submit(swg_program *program, size_t procedure, const void *payloads, size_t payload_bytes,
                              size_t count, double seconds, size_t *accepted);
/* Takes up to `most` of the results that the procedure's tasks gave to Task::complete, in no fixed order. Waits for the
 * first. SWG_OK with a count of 0 means that the run has ended and none is left. Tasks wait while their outlet is full.
 */
swg_status swg_program_receive(swg_program *program, size_t procedure, void *results, size_t result_bytes, size_t most,
                               double seconds, size_t *count);
/* Takes no more tasks. The run ends when all have run; swg_program_wait tells how. */
swg_status swg_program_close(swg_program *program);

/* ---- Results ---- */

typedef struct swg_program_info {
    size_t size;
    uint32_t registers; /* per thread; 0 on the CPU */
    uint32_t spill_bytes;
    uint32_t block_threads;
    uint32_t shared_bytes; /* per block */
    uint32_t blocks;
    uint32_t workers;        /* that run at once; a baseline may have more blocks than do */
    double occupancy;        /* the share of the device's thread slots that the kernel holds */
    uint64_t queue_capacity; /* as set; or else what the default pool has room for in every queue at once */
    uint64_t device_bytes;   /* all that the library has allocated for this program; the runtime's pool comes on top */
    uint32_t cached;         /* 1 if nothing had to be compiled */

    /* Of the latest run that was waited for: */
    double seconds; /* device time until the kernel's return, with the per-run reset; of the latest slice */
    uint64_t tasks;
    uint64_t handovers; /* batches that one worker gave to another */

    /* Of the same, with SWG_PROFILE_WORKERS or a trace, else 0. The three times are added up over the workers. */
    double busy_seconds;       /* in tasks */
    double scheduling_seconds; /* between tasks, with work at hand */
    double idle_seconds;       /* with none */
    double lane_use;           /* the share of the busy workers' lanes that had a task, from 0 to 1 */
    double imbalance;          /* the busiest worker's busy time over the mean; 1 is even */
    double wait_p50_seconds;   /* from a task's spawn to its start: percentiles, and the longest */
    double wait_p90_seconds;
    double wait_p99_seconds;
    double wait_max_seconds;
    uint64_t trace_events;  /* kept */
    uint64_t trace_dropped; /* for want of trace_capacity */
} swg_program_info;

typedef struct swg_procedure_info {
    size_t size;
    uint32_t width;
    uint32_t payload_bytes;
    uint32_t scratch_bytes;
    uint32_t deque_capacity;

    /* Of the latest run that was waited for: */
    uint64_t tasks;
    uint64_t queue_high_water; /* the most tasks in its global queue, or its initial tasks if they were more */
    /* In a program with `profile`, else 0: */
    double busy_seconds; /* that warps spent in its tasks, added up */
    double end_seconds;  /* from the kernel's start to the end of its last task */
    uint64_t queued;     /* tasks that a pause or a stop left unrun, apart from ranges and those not yet released */
} swg_procedure_info;

/* These may be called at any time, also before the first run. */
swg_status swg_program_get_info(const swg_program *program, swg_program_info *info);
swg_status swg_program_get_procedure_info(const swg_program *program, size_t procedure, swg_procedure_info *info);

/* Copies out a procedure's Totals from the latest run: 8 bytes (uint64_t, int64_t or double) for each reducer, in the
 * order of their declaration. */
swg_status swg_program_get_totals(const swg_program *program, size_t procedure, void *totals, size_t totals_bytes);

/* Writes the latest run that was waited for, even a failed or paused one, as Chrome trace JSON for Perfetto. The file
 * appears whole or not at all. The program needs a trace_capacity, which a baseline refuses.
 * SWG_ERROR_INVALID: a path that cannot be written; SWG_ERROR_UNAVAILABLE: a full or failing disk. */
swg_status swg_program_write_trace(swg_program *program, const char *path);

#ifdef __cplusplus
}
#endif

#endif
