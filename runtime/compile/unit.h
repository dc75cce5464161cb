/* A translation unit: the few generated lines that join procedures to a policy, and every file they may include. */
#ifndef SWINGLE_RUNTIME_COMPILE_UNIT_H
#define SWINGLE_RUNTIME_COMPILE_UNIT_H

#include <stdbool.h>

#include "runtime/abi/layout.h"
#include "runtime/compile/disk_sources.h"

#define SWG_UNIT_NAME "swingle_program.cu"

struct swg_unit {
    char *text;
    swg_source *files; /* named as they are included; a caller's file hides a built-in one of its name */
    size_t file_count;
    struct swg_disk_source *from_disk;
    const char **source_names;  /* by which the config's sources are included */
    const char *callers_policy; /* the same for a policy that is not built in, or NULL */
    bool scheduled;             /* false for the grid baseline */
    enum swg_wave_driver wave_driver;
};

/* Checks the sources, procedures, defines and policy. The unit borrows the config's strings. Release it even after an
 * error. */
swg_status swg_unit_compose(const swg_program_config *config, struct swg_unit *unit);
void swg_unit_release(struct swg_unit *unit);

/* NULL if there is none. */
const char *swg_unit_find(const struct swg_unit *unit, const char *name);

#endif
