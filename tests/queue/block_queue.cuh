#pragma once

#include "tests/queue/rig.cuh"

namespace swg::queue_tests {

SWG_DEVICE BlockQueue block_queue_of(const Rig &rig) {
    return {&rig.task.scratch.state.block_queue, rig.task.scratch.block_queue_slots, BLOCK_QUEUE_CAPACITY};
}

// One warp. The second batch fits only in part, and each round starts at another slot.
SWG_DEVICE void keep_block_queue_order(const Rig &rig) {
    constexpr u32 ROOM = BLOCK_QUEUE_CAPACITY - RIG_BATCH;
    const BlockQueue queue = block_queue_of(rig);
    for (u32 first = 0; first < rig.args.items; first += 2 * RIG_BATCH) {
        EXPECT(!queue.has_tasks());
        EXPECT(queue.take(rig.deque, 1) == 0);
        rig.fill_deque(first, 2 * RIG_BATCH);
        EXPECT(queue.put(rig.deque, RIG_BATCH) == RIG_BATCH);
        EXPECT(queue.put(rig.deque, RIG_BATCH) == ROOM);
        EXPECT(queue.put(rig.deque, 1) == 0);
        EXPECT(queue.has_tasks());
        EXPECT(rig.deque_holds(RIG_BATCH - ROOM, [&](u32 i) { return first + i; }));
        rig.empty_deque();

        Deque small = rig.deque;
        small.capacity = RIG_BATCH;
        EXPECT(queue.take(small, BLOCK_QUEUE_CAPACITY) == RIG_BATCH);
        EXPECT(rig.has_oldest_on_top(first + RIG_BATCH, RIG_BATCH));
        EXPECT(queue.put(rig.deque, 1) == 1); // in the slot that has just come free
        rig.empty_deque();

        EXPECT(queue.take(rig.deque, DEQUE_CAPACITY) == ROOM + 1);
        EXPECT(rig.deque_holds(ROOM + 1, [&](u32 i) { return first + RIG_BATCH - i; }));
        rig.empty_deque();
    }
}

// All warps. Each takes as many items as it could put, so they are there whatever the others do.
SWG_DEVICE void crowd_block_queue(const Rig &rig) {
    const BlockQueue queue = block_queue_of(rig);
    for (u32 round = 0; round < RIG_ROUNDS; round++) {
        rig.fill_deque((rig.worker * RIG_ROUNDS + round) * RIG_BATCH, RIG_BATCH);
        const u32 moved = queue.put(rig.deque, 3 * round + 1);
        rig.empty_deque();
        EXPECT(queue.take(rig.deque, moved) == moved);
        rig.empty_deque();
    }
}

} // namespace swg::queue_tests
