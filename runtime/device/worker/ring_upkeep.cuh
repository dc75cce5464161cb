// Rings take pages ahead of need, and must keep none once a run has finished, since the next finds all pages free.
// The whole warp makes each call.
#pragma once

#include "runtime/device/worker/unfolding.cuh"

namespace swg::detail {

// One lane calls visit(ring) for each ring that the policy keeps for this worker.
template <class Visit>
SWG_DEVICE void for_own_rings(const swg_launch &launch, u32 worker, Visit visit) {
    Procedures::for_each([&](auto tag) {
        constexpr u32 QUEUE = queue_of<typename decltype(tag)::Type>;
        if constexpr (ThisPolicy::rings(QUEUE) == RING_PER_WORKER) {
            if (lane_index() == 0)
                visit(ring_at(launch, launch.policy_rings[QUEUE], QUEUE, worker));
            reconverge();
        }
    });
}

// For a worker with time to spare.
SWG_DEVICE void prepare_own_pages(const swg_launch &launch, u32 worker) {
    for_own_rings(launch, worker, [](const Ring &ring) { ring.prepare(); });
}

// As a worker leaves: rings for each worker are too many for the epilogue.
SWG_DEVICE void forget_own_pages(const swg_launch &launch, u32 worker) {
    for_own_rings(launch, worker, [&](const Ring &ring) {
        if (launch.snapshot == nullptr && Watchdog{launch}.has_finished())
            ring.forget_pages();
    });
}

// In the epilogue.
SWG_DEVICE void forget_shared_pages(const swg_launch &launch) {
    if (const u32 queue = folded(lane_index()); lane_index() < QUEUES)
        ring_at(launch, launch.queues[queue].ring, queue, 0).forget_pages();
    SWG_UNROLL
    for (u32 queue = 0; queue < PROCEDURES; queue++)
        if (ThisPolicy::rings(queue) != RING_PER_WORKER && lane_index() < ThisPolicy::rings(queue))
            ring_at(launch, launch.policy_rings[queue], queue, lane_index()).forget_pages();
    reconverge();
}

} // namespace swg::detail
