/* A temporary folder, private to one compile or load. */
#ifndef SWINGLE_RUNTIME_BACKEND_CPU_WORKSPACE_H
#define SWINGLE_RUNTIME_BACKEND_CPU_WORKSPACE_H

#include <limits.h>

#include <swingle/swingle.h>

struct swg_workspace {
    char folder[PATH_MAX];
};

swg_status swg_workspace_create(struct swg_workspace *workspace);
/* Writes a file below the folder, and yields its path. */
swg_status swg_workspace_write(const struct swg_workspace *workspace, const char *name, const void *contents,
                               size_t bytes, char path[PATH_MAX]);
void swg_workspace_remove(const struct swg_workspace *workspace);

#endif
