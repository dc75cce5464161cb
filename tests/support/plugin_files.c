#include "tests/support/plugin_files.h"

#include "common/os/writer.h"
#include "procedures/recipe.h"
#include "tests/support/harness.h"
#include "tests/support/scratch.h"

void plugin_files_write(const char *path, const char *text) {
    cr_assert(swg_file_write(path, text, strlen(text)), "cannot write %s", path);
}

void plugin_files_enter(void) {
    scratch_enter();
    for (size_t i = 0; i < test_source_count; i++)
        if (strncmp(test_sources[i].name, "examples/", strlen("examples/")) == 0 ||
            strstr(test_sources[i].text, "SWG_WORKLOAD"))
            plugin_files_write(test_sources[i].name, test_sources[i].text);
    for (size_t i = 0; i < workload_source_count; i++)
        plugin_files_write(workload_sources[i].name, workload_sources[i].text);
}
