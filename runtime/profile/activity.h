/* The host's side of the workers' counters and the trace. In a program that has neither, these do nothing. */
#ifndef SWINGLE_RUNTIME_PROFILE_ACTIVITY_H
#define SWINGLE_RUNTIME_PROFILE_ACTIVITY_H

#include <stdbool.h>
#include <swingle/swingle.h>

#include "runtime/abi/activity.h"

struct swg_activity {
    size_t device_bytes;
    struct swg_worker_activity *workers; /* as the latest kernel left them */
    uint32_t pages_used;
    bool is_collected; /* since the latest kernel started */
};

swg_status swg_activity_check(const swg_program_config *config);
/* The lines of the generated unit that turn them on. */
const char *swg_activity_defines(const swg_program_config *config);

swg_status swg_activity_create(swg_program *program, const swg_program_config *config);
void swg_activity_destroy(swg_program *program);

/* Before each kernel. */
swg_status swg_activity_prepare(swg_program *program, bool resumes);
/* After it has returned: sets the counters in the program's info. */
swg_status swg_activity_collect(swg_program *program);

#endif
