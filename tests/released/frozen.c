#include "tests/released/frozen.h"

#include <fnmatch.h>

#include "tests/support/plugin_files.h"
#include "tests/support/scratch.h"

TestSuite(released, .init = scratch_enter, .fini = scratch_leave);

static size_t folder_length(const char *path) {
    return (size_t)(strchr(path + strlen("tests/released/"), '/') + 1 - path);
}

const char *frozen_path(const swg_source *file) { return file->name + folder_length(file->name); }

static void release_indices(struct criterion_test_params *parameters) { cr_free(parameters->params); }

struct criterion_test_params frozen_files(const char *usual_pattern, const char *exhaustive_pattern) {
    const char *pattern = harness_exhaustive() ? exhaustive_pattern : usual_pattern;
    size_t *indices = cr_calloc(released_source_count, sizeof *indices);
    size_t count = 0;
    for (size_t i = 0; i < released_source_count; i++)
        if (fnmatch(pattern, frozen_path(&released_sources[i]), FNM_EXTMATCH) == 0)
            indices[count++] = i;
    return cr_make_param_array(size_t, indices, count, release_indices);
}

void frozen_unpack(const char *path) {
    for (const swg_source *file = released_sources; file->name; file++)
        if (strncmp(file->name, path, folder_length(path)) == 0)
            plugin_files_write(frozen_path(file), file->text);
}
