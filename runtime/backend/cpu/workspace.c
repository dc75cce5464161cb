#include "runtime/backend/cpu/workspace.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/os/files.h"
#include "common/os/writer.h"
#include "runtime/base/error.h"

swg_status swg_workspace_create(struct swg_workspace *workspace) {
    const char *base = getenv("TMPDIR");
    base = base != NULL && base[0] == '/' ? base : "/tmp";
    if (!swg_path_format(workspace->folder, "%s/swingle-XXXXXX", base) || mkdtemp(workspace->folder) == NULL)
        return swg_fail(SWG_ERROR_UNAVAILABLE, "cannot make a folder in %s: %s; set TMPDIR", base, strerror(errno));
    return SWG_OK;
}

swg_status swg_workspace_write(const struct swg_workspace *workspace, const char *name, const void *contents,
                               size_t bytes, char path[PATH_MAX]) {
    if (!swg_path_format(path, "%s/%s", workspace->folder, name) || !swg_file_write(path, contents, bytes))
        return swg_fail(SWG_ERROR_UNAVAILABLE, "cannot write %s in %s: %s", name, workspace->folder, strerror(errno));
    return SWG_OK;
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place) {
    (void)facts, (void)kind, (void)place;
    (void)remove(path);
    return 0;
}

void swg_workspace_remove(const struct swg_workspace *workspace) {
    enum { OPEN_FOLDERS = 8 };
    (void)nftw(workspace->folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}
