// A worker's way through one Turn. It lives in registers, so that a batch costs one load and one store of the deque's
// counts, and the policy hears nothing until the turn is over.
#pragma once

#include <swingle/policy.cuh>

#include "runtime/device/worker/meeting.cuh"

namespace swg {

// Lane q looks at deque q.
SWG_DEVICE bool lane_sees_spawns(const Worker &worker) {
    const DequeCounts counts = worker.own.deques[least(lane_index(), QUEUES - 1)];
    return lane_index() < QUEUES && counts.top != counts.settled;
}

// Whether signals should be sent now: at once after a task of a warp or more. Narrower tasks gather a warp-full of
// arrivals or results, and as many fulfilments as leave room for two more from each lane.
SWG_DEVICE bool lane_sees_signals(const Worker &worker, u32 queue) {
    const u32 deque = least(lane_index(), DEQUES - 1);
    const u32 capacity = worker.launch.queues[deque].deque_capacity;
    const bool gathers = HAS_JOINS && deque == DEQUES - 1 && capacity > 3 * WARP_LANES;
    const u32 enough = batch_at(queue) == 1 ? 1 : gathers ? capacity - 2 * WARP_LANES : least(capacity, WARP_LANES);
    return lane_index() >= QUEUES && worker.own.deques[deque].top >= enough;
}

// The whole warp makes each call.
struct TurnProgress {
    u32 queue;
    u32 limit;
    u32 most_cycles;
    u32 first_size;
    u32 size; // of the deque: before a batch, or after its pop
    u32 tasks;

    SWG_DEVICE void begin(const Worker &worker, const Turn &turn, u32 longest) {
        const Deque deque = worker.deque(turn.queue);
        worker.activity().begin_turn();
        *this = {turn.queue, least(turn.limit, deque.capacity), least(turn.cycles, longest), deque.size(), deque.size(),
                 0};
    }

    // Read the payloads first: spawns reuse their slots.
    SWG_DEVICE void pop(const Deque &deque, u32 count) {
        size -= count;
        tasks += count;
        deque.resize(size);
    }

    // After a batch, once its lanes have synced. `own_queue` is `queue`, from a caller that knows it as a constant.
    // A task `in_hand` counts as the deque's top.
    SWG_DEVICE bool goes_on(const Worker &worker, u32 own_queue, u32 warp, u32 in_hand = 0) {
        const u32 now = cycles(); // first, since it takes as long as the load
        const u32 top = worker.deque(own_queue).size() + in_hand;
        bool ends = top - 1 >= greatest(limit, size); // empty, or grown past the limit
        ends |= now - worker.now >= most_cycles;
        if constexpr (QUEUES > 1)
            ends |= lane_sees_spawns(worker) && lane_index() != own_queue;
        if constexpr (DEQUES > QUEUES)
            ends |= lane_sees_signals(worker, own_queue);
        if constexpr (TEAMS == Teams::MEETING)
            ends |= Meeting{warp}.is_called();
        if (any(ends))
            return false;
        size = top;
        return true;
    }

    // Spawned minus finished, but for the last batch's spawns.
    SWG_DEVICE u32 growth() const { return size - first_size; }
};

} // namespace swg
