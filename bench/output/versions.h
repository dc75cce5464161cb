/* The versions of the CUDA software in this process, for the record. */
#ifndef BENCH_OUTPUT_VERSIONS_H
#define BENCH_OUTPUT_VERSIONS_H

/* What is unknown is empty or 0. */
struct versions {
    char driver[32];  /* "580.65.06" */
    int cuda_runtime; /* 13000 for 13.0 */
    int nvrtc;        /* known once the library has created a program */
};

struct versions versions_find(void);

#endif
