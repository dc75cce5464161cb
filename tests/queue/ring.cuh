#pragma once

#include "queue/ring.cuh"
#include "tests/queue/rig.cuh"

namespace swg::queue_tests {

SWG_DEVICE Ring ring_at(const Rig &rig, u32 index) { return Ring::of(rig.args.rings, index, RIG_ITEM_QUADS); }

// Appends `count` items, rising from `first`. Returns the length reached.
SWG_DEVICE u32 put_items(const Rig &rig, const Ring &ring, u32 first, u32 count) {
    rig.fill_deque(first, count);
    const auto source = [&](u32 i) { return rig.deque.slot(i); };
    const u32 length = ring.put(count, lane_index(), source, rig.deadline);
    rig.deque.resize(0);
    return length;
}

// One warp. Two batches go in, and come out in other portions.
SWG_DEVICE void keep_ring_order(const Rig &rig) {
    const Ring ring = ring_at(rig, 0);
    for (u32 first = 0; first < rig.args.items; first += 2 * RIG_BATCH) {
        EXPECT(ring.take(rig.deque, 1, rig.deadline) == 0);
        EXPECT(put_items(rig, ring, first, RIG_BATCH) == RIG_BATCH);
        EXPECT(put_items(rig, ring, first + RIG_BATCH, RIG_BATCH) == 2 * RIG_BATCH);
        EXPECT(once_per_warp([&] { return ring.ready(); }) == 2 * RIG_BATCH);

        EXPECT(ring.take(rig.deque, 3, rig.deadline) == 3);
        EXPECT(rig.has_oldest_on_top(first, 3));
        rig.empty_deque();
        EXPECT(ring.take(rig.deque, DEQUE_CAPACITY, rig.deadline) == 2 * RIG_BATCH - 3);
        EXPECT(rig.has_oldest_on_top(first + 3, 2 * RIG_BATCH - 3));
        rig.empty_deque();
    }
}

// One warp. The item too many is refused, and harms none of the others.
SWG_DEVICE void overfill_ring(const Rig &rig) {
    const Ring ring = ring_at(rig, 0);
    EXPECT(put_items(rig, ring, 0, ring.capacity) == ring.capacity);
    EXPECT(put_items(rig, ring, ring.capacity, 1) == ring.capacity + 1);
    EXPECT(ring.take(rig.deque, ring.capacity + 1, rig.deadline) == ring.capacity);
    EXPECT(rig.has_oldest_on_top(0, ring.capacity));
    rig.empty_deque();
}

// One warp, which is promised an item that nobody writes.
SWG_DEVICE void stop_waiting_at_ring(const Rig &rig) {
    const Ring ring = ring_at(rig, 0);
    once_per_warp([&] { return fetch_add(ring.ready_count, 1U); });
    EXPECT(ring.take(rig.deque, 1, Deadline{0}) == 0);
    EXPECT(rig.deque.size() == 0);
}

// Takes as many items as this warp has put, so they are there whatever the other warps do.
SWG_DEVICE void take_back(const Rig &rig, const Ring &ring, u32 owed) {
    while (owed != 0 && !rig.deadline.expired()) {
        const u32 taken = ring.take(rig.deque, owed, rig.deadline);
        rig.empty_deque();
        owed -= least(taken, owed);
        if (taken == 0)
            nap(64 * (rig.worker + 1)); // takers that ask in step hide the items from each other
    }
    EXPECT(owed == 0);
}

// All warps, on two rings. In each round a warp puts a batch on one, and deals a batch over both.
SWG_DEVICE void crowd_rings(const Rig &rig) {
    constexpr u32 DEALT = 27; // so that some lanes have no item
    for (u32 round = 0; round < RIG_ROUNDS; round++) {
        const u32 first = (rig.worker * RIG_ROUNDS + round) * RIG_BATCH;
        const Ring ring = ring_at(rig, round % 2);
        EXPECT(put_items(rig, ring, first + DEALT, RIG_BATCH - DEALT) <= ring.capacity);

        rig.fill_deque(first, DEALT);
        const u32 chosen = lane_index() % 3 == 0 ? 1 : 0;
        const Quad *item = lane_index() < DEALT ? rig.deque.slot(lane_index()) : nullptr;
        const u32 group = lanes_alike(item != nullptr ? chosen : ~0U);
        EXPECT(ring_at(rig, chosen).put_each(group, item, rig.deadline) <= ring.capacity);
        rig.deque.resize(0);

        take_back(rig, ring, RIG_BATCH - DEALT);
        take_back(rig, ring_at(rig, 0), DEALT - DEALT / 3);
        take_back(rig, ring_at(rig, 1), DEALT / 3);
    }
}

} // namespace swg::queue_tests
