/* What the other public calls need of a program's run. */
#ifndef SWINGLE_RUNTIME_RUN_H
#define SWINGLE_RUNTIME_RUN_H

#include "runtime/program.h"

/* Refuses while a run is going, or is paused and not cancelled. */
swg_status swg_program_check_idle(swg_program *program);
/* Stops a kernel that is still there, and waits for that. If it does not return, the runtime abandons it. */
void swg_program_stop(swg_program *program);

#endif
