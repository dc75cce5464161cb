#pragma once

#include "tests/queue/rig.cuh"

namespace swg::queue_tests {

// Every lane reserves three slots, which is more than there are. Each index must go to one lane.
SWG_DEVICE void reserve_in_deque(const Rig &rig) {
    constexpr u32 SETTLED = 5;
    rig.fill_deque(0, SETTLED);
    const u32 pair = rig.deque.reserve(2);
    const u32 indices[] = {pair, pair + 1, rig.deque.reserve_alone()};
    for (const u32 index : indices)
        rig.count_seen(rig.worker * 3 * WARP_LANES + index - SETTLED);
    sync_warp();
    EXPECT(rig.deque.size() == SETTLED + 3 * WARP_LANES && rig.deque.counts->settled == SETTLED);

    rig.deque.resize(SETTLED - 1);
    EXPECT(rig.deque.counts->settled == SETTLED - 1);
    EXPECT(rig.deque_holds(SETTLED - 1, [](u32 i) { return i; }));
}

SWG_DEVICE void close_up_deque(const Rig &rig) {
    // At the bottom, in the middle and on top; by less than a warp's width and by more; nothing and everything.
    const u32 gaps[][2] = {{0, 1}, {0, 33}, {7, 2}, {7, 40}, {31, 32}, {79, 1}, {40, 40}, {12, 0}, {0, DEQUE_CAPACITY}};
    for (const auto &gap : gaps) {
        rig.fill_deque(0, DEQUE_CAPACITY);
        rig.deque.remove(gap[0], gap[1]);
        EXPECT(rig.deque_holds(DEQUE_CAPACITY - gap[1], [&](u32 i) { return i < gap[0] ? i : i + gap[1]; }));
    }

    const auto odd = [](u32 i) { return 2 * i + 1; };
    rig.fill_deque(0, DEQUE_CAPACITY);
    rig.deque.keep(0, DEQUE_CAPACITY / 2, odd);
    EXPECT(rig.deque_holds(DEQUE_CAPACITY / 2, odd));
}

} // namespace swg::queue_tests
