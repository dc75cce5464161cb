/* A run's events in Chrome's Trace Event Format, as docs/tracing.md describes it. */
#ifndef SWINGLE_RUNTIME_PROFILE_TRACE_JSON_H
#define SWINGLE_RUNTIME_PROFILE_TRACE_JSON_H

#include <stdio.h>

#include "runtime/program.h"

/* Each worker's events are in their order. Errors of the stream are left for the caller to find. */
swg_status swg_trace_print(FILE *out, const swg_program *program, const struct swg_event *events, size_t count);

#endif
