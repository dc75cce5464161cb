#include "bench/output/versions.h"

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

struct versions versions_find(void) {
    struct versions versions = {.nvrtc = nvrtc_version()};
    if (cudaRuntimeGetVersion)
        cudaRuntimeGetVersion(&versions.cuda_runtime);

    /* libcuda.so.1 is a link to a file that is named after the driver's release. */
    static const char name[] = "/libcuda.so.";
    const char *link = loaded_library(name);
    char path[PATH_MAX];
    const char *found = link && realpath(link, path) ? strstr(path, name) : NULL;
    if (found && strchr(found + strlen(name), '.'))
        snprintf(versions.driver, sizeof versions.driver, "%.31s", found + strlen(name));
    return versions;
}
