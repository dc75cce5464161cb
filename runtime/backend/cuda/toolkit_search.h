/* Where the CUDA toolkit is at run time, or else what was found in its place. */
#ifndef SWINGLE_RUNTIME_BACKEND_CUDA_TOOLKIT_SEARCH_H
#define SWINGLE_RUNTIME_BACKEND_CUDA_TOOLKIT_SEARCH_H

#include <limits.h>

#include <swingle/swingle.h>

struct swg_toolkit_place {
    void *nvrtc;              /* from dlopen */
    int version;              /* 13000 for 13.0 */
    char home[PATH_MAX];      /* holds include/ */
    char libraries[PATH_MAX]; /* holds NVRTC */
};

/* If CUDA_HOME is set, that toolkit or none. Otherwise the first usable one of: that of nvcc on the PATH, the one that
 * the library was built with, /usr/local/cuda, and whichever NVRTC the dynamic loader finds. */
swg_status swg_toolkit_search(struct swg_toolkit_place *place);

#endif
