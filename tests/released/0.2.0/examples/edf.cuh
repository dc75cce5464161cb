// Earliest deadline first on each worker, where a task's priority is its deadline.
//
//     swingle check examples/edf.cuh
//     swingle bench uts --plugin examples/edf.cuh --policy steal,edf
//
// The order is exact among the tasks that a worker holds, over all procedures and all 32 bits. Between workers there is
// none: `steal` deals the tasks out like cards, so that every worker gets early and late ones.
#pragma once

#include <swingle/policy.cuh>

#include "schedulers/steal.cuh"

namespace swg {

struct Edf : Steal {
    SWG_TUNABLE(tick, 1, 1, 1000000000, "deadlines in one stretch of this length count as equal");

    SWG_DEVICE Turn take(Worker &worker) {
        const Turn offered = Steal::take(worker);
        if (offered.queue >= PROCEDURES || !any_has_deadlines())
            return offered; // nothing, or a range that has yet to become tasks

        const u32 queue = most_pressing_queue(worker);
        const Deque deque = worker.deque(queue);
        // A batch runs from the top of the deque, so the earliest tasks go there.
        if (Worker::has_priorities(queue) && deque.size() > Worker::batch(queue)) {
            SWG_NO_UNROLL
            for (u32 end = deque.size(); end > deque.size() - Worker::batch(queue); end--)
                swap(deque, earliest(deque, queue, end).slot, end - 1);
        }
        return {queue, 0, 0}; // one batch, since it may spawn something more pressing
    }

private:
    struct Choice {
        u32 deadline;
        u32 slot;
    };

    static SWG_DEVICE constexpr bool any_has_deadlines() {
        bool found = false;
        for (u32 queue = 0; queue < PROCEDURES; queue++)
            found |= Worker::has_priorities(queue);
        return found;
    }

    // Among the slots below `end`. Of equals the newest wins, which walks a tree depth first and so saves memory.
    static SWG_DEVICE Choice earliest(const Deque &deque, u32 queue, u32 end) {
        Choice mine{~0U, 0};
        SWG_NO_UNROLL
        for (u32 slot = lane_index(); slot < end; slot += WARP_LANES) {
            const u32 deadline = Worker::priority(queue, deque.slot(slot)) / tick;
            if (deadline <= mine.deadline)
                mine = {deadline, slot};
        }
        reconverge();
        const u32 deadline = ~greatest_in_warp(~mine.deadline);
        return {deadline, greatest_in_warp(mine.deadline == deadline ? mine.slot : 0)};
    }

    static SWG_DEVICE u32 most_pressing_queue(const Worker &worker) {
        u32 best_queue = 0;
        u32 best_deadline = ~0U;
        SWG_NO_UNROLL
        for (u32 held = worker.deques(); held != 0; held &= held - 1) {
            const u32 queue = lowest_bit(held);
            const u32 deadline = earliest(worker.deque(queue), queue, worker.deque(queue).size()).deadline;
            if (deadline <= best_deadline) {
                best_queue = queue;
                best_deadline = deadline;
            }
        }
        return best_queue;
    }

    // A lane for each quad. The syncs order that against the other lanes' reads of the two tasks.
    static SWG_DEVICE void swap(const Deque &deque, u32 one, u32 other) {
        sync_warp();
        if (lane_index() < deque.quads) {
            const Quad kept = deque.slot(one)[lane_index()];
            deque.slot(one)[lane_index()] = deque.slot(other)[lane_index()];
            deque.slot(other)[lane_index()] = kept;
        }
        sync_warp();
    }
};

} // namespace swg

SWG_POLICY(swg::Edf);
