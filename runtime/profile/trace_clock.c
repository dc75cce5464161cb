#include "runtime/profile/trace_clock.h"

#include <math.h>
#include <stdbool.h>

/* A kernel's first reading is at the start of a tick, and perhaps on another multiprocessor than the one before. */
static bool restarts(struct swg_trace_clock *clock, const struct swg_event *event) {
    if (event->doing != SWG_DOING_START)
        return false;
    clock->wall_ns = event->end_ns;
    clock->cycles = event->end_cycles;
    clock->into_tick_ns = 0;
    return true;
}

static void sample(struct swg_trace_clock *clock, uint64_t wall_ns, uint32_t cycles) {
    enum { NEVER_WRAPS_NS = 1000000000 };
    if (wall_ns - clock->wall_ns < NEVER_WRAPS_NS) {
        clock->sampled_ns += (double)(wall_ns - clock->wall_ns);
        clock->sampled_cycles += cycles - clock->cycles;
    }
    clock->wall_ns = wall_ns;
    clock->cycles = cycles;
}

void swg_trace_clock_sample(struct swg_trace_clock *clock, const struct swg_event *event) {
    if (restarts(clock, event))
        return;
    sample(clock, event->begin_ns, event->begin_cycles);
    sample(clock, event->end_ns, event->end_cycles);
}

static uint64_t place(struct swg_trace_clock *clock, uint64_t wall_ns, uint32_t cycles, uint64_t tick_ns) {
    const double by_cycles = (cycles - clock->cycles) * clock->sampled_ns / fmax(clock->sampled_cycles, 1);
    const double by_wall = (double)(wall_ns - clock->wall_ns);
    clock->into_tick_ns = fmax(fmin(clock->into_tick_ns + by_cycles - by_wall, (double)tick_ns - 1), 0);
    clock->wall_ns = wall_ns;
    clock->cycles = cycles;
    return wall_ns + (uint64_t)clock->into_tick_ns;
}

struct swg_trace_span swg_trace_clock_place(struct swg_trace_clock *clock, const struct swg_event *event,
                                            uint64_t tick_ns) {
    if (restarts(clock, event))
        return (struct swg_trace_span){event->begin_ns, event->end_ns};
    const uint64_t begin_ns = place(clock, event->begin_ns, event->begin_cycles, tick_ns);
    return (struct swg_trace_span){begin_ns, place(clock, event->end_ns, event->end_cycles, tick_ns)};
}
