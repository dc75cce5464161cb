// One global first-in, first-out queue per procedure, as in Whippletree.
//
// Every task passes through the backlog. The order is fair and easy to reason about, but a tree is walked breadth
// first, so the queue must hold its widest level, and every spawn pays for global atomics.
#pragma once

#include <swingle/policy.cuh>

namespace swg {

struct Fifo : Policy {
    u32 current = 0;

    static SWG_DEVICE void put(Worker &worker, u32 queue, u32 count) {
        worker.spill(queue, worker.deque(queue).size() - count, count);
    }

    SWG_DEVICE Turn take(Worker &worker) {
        if (const u32 held = worker.deques())
            return {lowest_bit(held)};
        const u32 waiting = worker.backlogs();
        if (waiting == 0)
            return {};
        current = next_bit_round(waiting, current); // so that no procedure starves
        return worker.refill(current) != 0 ? Turn{current} : Turn{};
    }
};

} // namespace swg

SWG_POLICY(swg::Fifo);
