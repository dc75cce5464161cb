// A plug-in's window of its newest tasks; older ones go to the backlog.
//
// It is a user's policy under a name that a later release may give to a built-in one.
#pragma once

#include <swingle/policy.cuh>

struct Window : swg::Policy {
    SWG_TUNABLE(plug_in_batches, 2, 0, 16, "batches in the window");

    static SWG_DEVICE void put(swg::Worker &worker, uint32_t queue, uint32_t /*count*/) {
        const uint32_t size = worker.deque(queue).size();
        if (size > kept(queue))
            worker.spill(queue, 0, size - kept(queue));
    }

    static SWG_DEVICE swg::Turn take(swg::Worker &worker) {
        if (const uint32_t held = worker.deques())
            return {swg::highest_bit(held), kept(swg::highest_bit(held))};
        const uint32_t waiting = worker.backlogs();
        if (waiting == 0 || worker.refill(swg::highest_bit(waiting)) == 0)
            return {};
        return {swg::highest_bit(waiting)};
    }

    static SWG_DEVICE uint32_t kept(uint32_t queue) { return plug_in_batches * swg::Worker::batch(queue); }
};

SWG_POLICY(Window);
