/* cuBLAS's SGEMM. The library is large and optional, so it is opened only when it runs, and the few declarations
 * below stand in for its header. */
#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "bench/baselines/peer.h"
#include "procedures/matmul/buffers.h"

/* The default math mode keeps SGEMM in fp32: TF32 has to be asked for. */
enum { CUBLAS_SUCCESS = 0, CUBLAS_NOT_TRANSPOSED = 0, CUBLAS_DEFAULT_MATH = 0 };

struct cublas {
    int (*create)(void **handle);
    int (*destroy)(void *handle);
    int (*set_math_mode)(void *handle, int mode);
    int (*sgemm)(void *handle, int a_operation, int b_operation, int m, int n, int k, const float *alpha,
                 const float *a, int a_pitch, const float *b, int b_pitch, const float *beta, float *c, int c_pitch);
    const char *(*status_text)(int status);
    void *handle;
};

/* If it is in none of these toolkits, leaves the bare name for the loader. */
static bool locate_library(char path[PATH_MAX]) {
    const char *const homes[] = {getenv("CUDA_HOME"), SWG_CUDA_HOME, "/usr/local/cuda"};
    const int major = CUDART_VERSION / 1000;
    const char *const folders[] = {"lib64", "lib"};
    for (size_t i = 0; i < sizeof homes / sizeof *homes; i++)
        for (size_t j = 0; homes[i] && j < sizeof folders / sizeof *folders; j++)
            if (snprintf(path, PATH_MAX, "%s/%s/libcublas.so.%d", homes[i], folders[j], major) < PATH_MAX &&
                access(path, R_OK) == 0)
                return true;
    (void)snprintf(path, PATH_MAX, "libcublas.so.%d", major);
    return false;
}

/* Once open, the library stays so. */
static bool find_functions(struct cublas *cublas) {
    char path[PATH_MAX];
    (void)locate_library(path);
    void *library = dlopen(path, RTLD_LAZY);
#define FIND(member, name) (cublas->member = (__typeof__(cublas->member))dlsym(library, name))
    return library && FIND(create, "cublasCreate_v2") && FIND(destroy, "cublasDestroy_v2") &&
           FIND(set_math_mode, "cublasSetMathMode") && FIND(sgemm, "cublasSgemm_v2") &&
           FIND(status_text, "cublasGetStatusString");
#undef FIND
}

/* This is asked for every matmul case, so it opens the library only if nothing else can tell. */
static const char *obstacle(const struct workload_case *spec) {
    (void)spec;
    char path[PATH_MAX];
    const bool found = locate_library(path) || dlopen(path, RTLD_LAZY);
    return found ? NULL : "cuBLAS was not found; set CUDA_HOME to a toolkit that has it";
}

static bool cublas_succeeded(const struct cublas *cublas, int status, struct problem *problem) {
    if (status == CUBLAS_SUCCESS)
        return true;
    refuse(problem, "cuBLAS failed: %s", cublas->status_text(status));
    problem->status = SWG_ERROR_DEVICE;
    return false;
}

/* cuBLAS is column-major, so it sees each matrix transposed, and the transpose of C is that of B times that of A. */
static bool launch(struct peer_run *run, struct problem *problem) {
    const struct cublas *cublas = run->state;
    const struct matmul_args *args = matmul_args_of(run->job);
    const float one = 1;
    const float zero = 0;
    const int status = cublas->sgemm(cublas->handle, CUBLAS_NOT_TRANSPOSED, CUBLAS_NOT_TRANSPOSED, (int)args->n,
                                     (int)args->m, (int)args->k, &one, args->b, (int)args->bc_pitch, args->a,
                                     (int)args->a_pitch, &zero, args->c, (int)args->bc_pitch);
    return cublas_succeeded(cublas, status, problem);
}

/* The first product loads its kernel, which must not be timed. */
static bool open_peer(struct peer_run *run, struct problem *problem) {
    struct cublas *cublas = run->state;
    if (!find_functions(cublas)) {
        refuse(problem, "cannot load cuBLAS: %s", dlerror());
        problem->status = SWG_ERROR_UNAVAILABLE;
        return false;
    }
    return cublas_succeeded(cublas, cublas->create(&cublas->handle), problem) &&
           cublas_succeeded(cublas, cublas->set_math_mode(cublas->handle, CUBLAS_DEFAULT_MATH), problem) &&
           launch(run, problem) && peer_succeeded((int)cudaDeviceSynchronize(), problem);
}

static void close_peer(struct peer_run *run) {
    const struct cublas *cublas = run->state;
    if (cublas->handle)
        (void)cublas->destroy(cublas->handle);
}

const struct peer cublas_peer = {
    .baseline = "cublas",
    .workload = "matmul",
    .state_bytes = sizeof(struct cublas),
    .obstacle = obstacle,
    .open = open_peer,
    .launch = launch,
    .close = close_peer,
};
