/* A peer is a baseline with kernels of its own, as people write them with no scheduler. It works on the job's buffers,
 * so the workload's own collect and verify check it. Peers are built with nvcc, and run on a GPU only. */
#ifndef BENCH_BASELINES_PEER_H
#define BENCH_BASELINES_PEER_H

#ifdef __cplusplus
extern "C" {
#endif

#include "procedures/workload.h"

struct peer_run {
    struct job *job;
    void *state;     /* the peer's own `state_bytes`, zero at first */
    double deadline; /* of the current launch call, on the host's clock */
};

struct peer {
    const char *baseline; /* the name that --policy takes */
    const char *workload;
    size_t state_bytes;

    /* Optional. Why it cannot run the case, or NULL if it can. */
    const char *(*obstacle)(const struct workload_case *spec);
    /* Optional, and not timed. */
    bool (*open)(struct peer_run *run, struct problem *problem);
    /* Puts the whole job on the default stream, after the workload's reset. This is what is timed. */
    bool (*launch)(struct peer_run *run, struct problem *problem);
    /* Optional, and not timed. Asked once the device has finished, for a kernel that keeps the deadline itself. */
    bool (*ended_well)(struct peer_run *run, struct problem *problem);
    /* Optional. Called even if open failed. */
    void (*close)(struct peer_run *run);
};

/* For a loop of launches to ask now and then. False once the deadline has passed. */
bool peer_in_time(const struct peer_run *run, struct problem *problem);
/* Says so, and returns false. */
bool peer_timed_out(struct problem *problem);
/* Whether a CUDA call returned cudaSuccess. */
bool peer_succeeded(int cuda_error, struct problem *problem);

/* NULL if this baseline has none for the workload, or if the command was built without nvcc. */
const struct peer *peer_find(const char *baseline, const char *workload);
/* Before a peer is opened. */
bool peer_select_device(int device, struct problem *problem);
/* One timed launch. */
bool peer_time(const struct peer *peer, struct peer_run *run, double timeout_seconds, double *seconds,
               struct problem *problem);

#ifdef __cplusplus
}
#endif

#endif
