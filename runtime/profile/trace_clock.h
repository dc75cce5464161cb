/* A worker's clock in a trace.
 *
 * The GPU's wall clock is the same on all multiprocessors, but coarse. Their cycle clocks are fine, but differ in
 * origin and in rate, and the rate changes with the load. So an event has a reading of both. Time runs on from the last
 * reading by the cycles, and is then held within the tick that the wall clock shows. It is therefore never wrong by a
 * whole tick, nor does it run backwards. */
#ifndef SWINGLE_RUNTIME_PROFILE_TRACE_CLOCK_H
#define SWINGLE_RUNTIME_PROFILE_TRACE_CLOCK_H

#include <stdint.h>

#include "runtime/abi/activity.h"

struct swg_trace_clock {
    double sampled_ns; /* their ratio is the mean rate */
    double sampled_cycles;
    uint64_t wall_ns; /* of the last reading */
    uint32_t cycles;
    double into_tick_ns;
};

/* On the wall clock. */
struct swg_trace_span {
    uint64_t begin_ns;
    uint64_t end_ns;
};

/* Give all of the worker's events in their order to the first, and then again to the second. Start from zeros. */
void swg_trace_clock_sample(struct swg_trace_clock *clock, const struct swg_event *event);
struct swg_trace_span swg_trace_clock_place(struct swg_trace_clock *clock, const struct swg_event *event,
                                            uint64_t tick_ns);

#endif
