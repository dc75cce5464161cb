/* How the workers spent their time, and the events of a trace. A program may record neither. */
#ifndef SWINGLE_RUNTIME_PROFILE_ACTIVITY_H
#define SWINGLE_RUNTIME_PROFILE_ACTIVITY_H

#include "runtime/backend/runtime.h"

struct swg_activity {
    swg_runtime *runtime;
    uint32_t worker_count;
    struct swg_activity_launch on_device;
    size_t device_bytes;

    bool is_collected;        /* the rest is of the latest kernel */
    struct swg_tally *tally;  /* the host's copy */
    swg_program_info summary; /* only the fields from busy_seconds on */
};

swg_status swg_activity_create(struct swg_activity *activity, const swg_program_config *config, uint32_t most_workers);
void swg_activity_destroy(struct swg_activity *activity);

/* Before each kernel, and after it has returned. */
swg_status swg_activity_prepare(struct swg_activity *activity, uint32_t workers, bool resumes);
swg_status swg_activity_collect(struct swg_activity *activity);

/* Free *events even after an error. */
swg_status swg_activity_fetch_trace(const struct swg_activity *activity, struct swg_event **events, size_t *count);

#endif
