// The trace: events in global memory, in pages that workers claim as they need them. A busy worker thus gets the room
// that idle ones leave, and when it runs out, all workers stop recording at about the same time.
#pragma once

#include "runtime/device/core/program.cuh"

namespace swg {

// Each call is one lane's. The host reads the events after the kernel, so they need no ordering.
struct Trace {
    const swg_launch &launch;
    swg_worker_activity &own;

    SWG_DEVICE void add(const swg_event &event) const {
        if (own.next_event == own.page_end && !claim_page()) {
            own.dropped++;
            return;
        }
        Quad quads[sizeof event / sizeof(Quad)];
        memcpy(quads, &event, sizeof event);
        Quad *const room = reinterpret_cast<Quad *>(launch.activity.events + own.next_event++);
        room[0] = quads[0];
        room[1] = quads[1];
        own.events++;
    }

    // Returns as the wall clock moves on, which is the one moment when it is exact, and tells by how much it did.
    static SWG_DEVICE u64 await_tick() {
        constexpr u32 MOST_READS = 4096;
        const u64 before = wall_nanoseconds();
        u64 after = before;
        SWG_NO_UNROLL
        for (u32 reads = 0; reads < MOST_READS && after == before; reads++)
            after = wall_nanoseconds();
        return after - before;
    }

private:
    SWG_DEVICE bool claim_page() const {
        if (own.dropped != 0)
            return false;
        const u32 page = launch.workers + fetch_add(&launch.activity.tally->pages_asked, 1);
        if (page >= launch.activity.pages)
            return false;
        own.next_event = page * SWG_PAGE_EVENTS;
        own.page_end = own.next_event + SWG_PAGE_EVENTS;
        return true;
    }
};

} // namespace swg
