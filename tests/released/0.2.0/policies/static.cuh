// Fixed owners and no balancing.
//
// The initial tasks are split evenly, and each worker deals what it spawns round the others. Once a task has its owner
// it never moves, however long it must wait there. Even loads need no more; the rest show what balancing is worth.
#pragma once

#include <swingle/policy.cuh>

namespace swg {

struct Static : Policy {
    SWG_TUNABLE(hand, 1, 1, 64, "batches that go to one owner before the next has its turn");

    static constexpr u32 rings(u32 /*queue*/) { return RING_PER_WORKER; }

    u32 dealt = 0; // hands, modulo the workers

    SWG_DEVICE void put(Worker &worker, u32 queue, u32 count) {
        const u32 tasks = hand * Worker::batch(queue);
        // A stride of its own keeps this worker from dealing in step with its neighbours.
        const u32 next = worker.index * 61 + 1 + dealt;
        worker.send(queue, count, [&](const Quad * /*task*/, u32 i) { return (next + i / tasks) % worker.workers(); });
        worker.count_handovers(divide_up(count, tasks));
        dealt = (dealt + divide_up(count, tasks)) % worker.workers();
    }

    SWG_DEVICE Turn take(Worker &worker) {
        if (const u32 held = worker.deques())
            return {highest_bit(held)};
        // Initial tasks go last, so that what they spawn does not pile up.
        const u32 queue_to_watch = least(lane_index(), PROCEDURES - 1);
        if (const u32 mine = ballot(lane_index() < PROCEDURES && worker.ring_has_tasks(queue_to_watch, worker.index))) {
            const u32 queue = highest_bit(mine);
            return worker.receive(queue, worker.index, 4 * Worker::batch(queue)) != 0 ? Turn{queue} : Turn{};
        }
        if (const u32 initial = worker.initial_tasks())
            return worker.refill_from_own_split(highest_bit(initial)) != 0 ? Turn{highest_bit(initial)} : Turn{};
        // Spawns that overflowed a deque have no owner yet.
        if (const u32 unowned = worker.backlogs())
            put(worker, highest_bit(unowned), worker.refill(highest_bit(unowned)));
        return {};
    }
};

} // namespace swg

SWG_POLICY(swg::Static);
