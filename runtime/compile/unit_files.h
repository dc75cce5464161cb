/* Gathering the files that a unit may include: the caller's texts, the caller's files and the library's own. */
#ifndef SWINGLE_RUNTIME_COMPILE_UNIT_FILES_H
#define SWINGLE_RUNTIME_COMPILE_UNIT_FILES_H

#include "runtime/compile/unit.h"

swg_status swg_unit_gather_files(const swg_program_config *config, struct swg_unit *unit);

/* Whether a name is that of one of the library's own files. */
bool swg_is_built_in_file(const char *name);

#endif
