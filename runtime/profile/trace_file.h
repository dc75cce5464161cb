/* Fetches a run's trace from the device, and puts it in a file that appears whole or not at all. */
#ifndef SWINGLE_RUNTIME_PROFILE_TRACE_FILE_H
#define SWINGLE_RUNTIME_PROFILE_TRACE_FILE_H

#include "runtime/profile/activity.h"

/* `names` has the name of each queue's procedure. */
swg_status swg_trace_write(const struct swg_activity *activity, char *const *names, const char *path);

#endif
