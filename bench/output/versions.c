/* The versions of the CUDA software in this process, for the record. */
#include "bench/output/json_values.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Null in a CPU-only build. */
__attribute__((weak)) int cudaRuntimeGetVersion(int *version);

struct search {
    const char *name;
    const char *path;
};

static int match(struct dl_phdr_info *library, size_t size, void *context) {
    (void)size;
    struct search *search = context;
    if (strstr(library->dlpi_name, search->name))
        search->path = library->dlpi_name;
    return search->path != NULL;
}

/* Only the copy that is loaded counts: a machine may have several toolkits. NULL if there is none. */
static const char *loaded_library(const char *name) {
    struct search search = {.name = name};
    dl_iterate_phdr(match, &search);
    return search.path;
}

/* 13000 for 13.0; 0 until the library has created a program. */
static int nvrtc_version(void) {
    const char *path = loaded_library("/libnvrtc.so");
    void *library = path ? dlopen(path, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    if (!library)
        return 0;
    int (*get_version)(int *, int *) = (int (*)(int *, int *))dlsym(library, "nvrtcVersion");
    int major = 0;
    int minor = 0;
    if (get_version)
        get_version(&major, &minor);
    dlclose(library);
    return major * 1000 + minor * 10;
}

/* Such as "580.65.06": libcuda.so.1 is a link to a file that is named after the driver's release. */
static json_t *driver_version(void) {
    static const char name[] = "/libcuda.so.";
    const char *link = loaded_library(name);
    char path[PATH_MAX];
    const char *found = link && realpath(link, path) ? strstr(path, name) : NULL;
    return found && strchr(found + strlen(name), '.') ? json_from_text(found + strlen(name)) : NULL;
}

static json_t *if_known(int version) { return version > 0 ? json_integer(version) : NULL; }

json_t *json_from_versions(bool on_gpu) {
    int cuda_runtime = 0;
    if (on_gpu && cudaRuntimeGetVersion)
        cudaRuntimeGetVersion(&cuda_runtime);
    return json_pack("{so? so? so?}", "driver", on_gpu ? driver_version() : NULL, "cuda_runtime",
                     if_known(cuda_runtime), "nvrtc", if_known(on_gpu ? nvrtc_version() : 0));
}
