/* Runs that end before their tasks do: time slices, and phases that hold some procedures back. */
#ifndef SWINGLE_RUNTIME_PROGRAM_PAUSES_H
#define SWINGLE_RUNTIME_PROGRAM_PAUSES_H

#include "runtime/program/reports.h"

struct swg_pauses {
    const struct swg_module *module;
    const struct swg_reports *reports;
    void *snapshot; /* of every block's shared memory; made by the first run that may pause */
    size_t snapshot_bytes;

    /* Of the latest kernel: */
    bool may_pause;
    uint32_t resumes; /* how often the run has been resumed */
    uint32_t held;    /* a bit for each queue whose tasks must wait */
};

swg_status swg_pauses_check(const struct swg_pauses *pauses, const swg_run_config *config, bool resumes, bool serves);
/* Before each kernel. */
swg_status swg_pauses_prepare(struct swg_pauses *pauses, const swg_run_config *config, bool resumes);

#endif
