// What a policy has to work with. <swingle/policy.cuh> includes this.
//
// A worker is one warp. For each queue it has a deque in shared memory: it runs tasks from the top, and what they spawn
// lands there. All workers share each queue's backlog in global memory, which holds the initial tasks and whatever did
// not fit a deque. A policy moves tasks between these, the rings that it asked for, and containers of its own.
#pragma once

#include "queue/initial_tasks.cuh"
#include "queue/ring.cuh"
#include "runtime/device/core/watchdog.cuh"
#include "runtime/device/profile/activity.cuh"

namespace swg {

// Queue i holds the tasks of procedure i. After those come the queues of ranges. A set of queues has a bit for each.
constexpr u32 PROCEDURES = Procedures::size;
constexpr u32 TASK_QUEUES = ALL_LANES >> (WARP_LANES - PROCEDURES);
constexpr u32 RANGE_QUEUES = ALL_LANES >> (WARP_LANES - QUEUES) & ~TASK_QUEUES;

// The whole warp makes each call, except where it says "any lane".
struct Worker {
    const swg_launch &launch; // the runtime's
    WorkerMemory &own;        // the runtime's
    const u32 index;
    u32 random_state;   // the runtime's
    u32 now = 0;        // the SM's clock as take is called
    u32 idle_polls = 0; // calls of take that have found nothing, since one that did

    // ---- Facts: any lane ----

    SWG_DEVICE u32 workers() const { return launch.workers; }
    SWG_DEVICE u32 multiprocessors() const { return launch.multiprocessors; }
    SWG_DEVICE void *global_memory() const { return launch.policy_memory; }
    SWG_DEVICE void *block_memory() const { return &worker_memory(launch, BLOCK_WORKERS); }
    SWG_DEVICE Watchdog watchdog() const { return {launch}; }
    SWG_DEVICE Activity activity() const { return {launch, own}; } // the runtime's

    // How many of the queue's tasks run at once, on how many warps, and how many quads each takes.
    static SWG_DEVICE constexpr u32 batch(u32 queue) { return batch_at(queue); }
    static SWG_DEVICE constexpr u32 warps(u32 queue) { return divide_up(width_at(queue), WARP_LANES); }
    static SWG_DEVICE constexpr u32 quads(u32 queue) { return quads_at(folded(queue)); }

    // What the procedure declares; see swg::Procedure. Without a priority, a task has the last: ~0U.
    static SWG_DEVICE constexpr u32 weight(u32 queue) {
        return ask<u32>(queue, [](auto tag) { return decltype(tag)::Type::weight; });
    }
    static SWG_DEVICE constexpr bool has_priorities(u32 queue) {
        return ask<bool>(queue, [](auto tag) { return has_priority<typename decltype(tag)::Type>; });
    }
    static SWG_DEVICE u32 priority(u32 queue, const Quad *task) {
        return ask<u32>(queue, [&](auto tag) {
            using P = typename decltype(tag)::Type;
            if constexpr (has_priority<P>)
                return P::priority(load_payload<P>(task));
            else
                return ~0U;
        });
    }

    // Whether to look at a word that all workers share. Idle ones look seldom: together they would ask for it faster
    // than it can be served, and the queue of their loads would stall every other access to memory.
    SWG_DEVICE bool may_poll_shared() const { return idle_polls == 0 || (idle_polls + index) % 16 == 0; }

    // A seeded draw below `bound`, the same in every lane.
    SWG_DEVICE u32 random(u32 bound) {
        random_state = random_state * 1664525U + 1013904223U;
        return static_cast<u32>(u64{random_state} * bound >> 32);
    }

    SWG_DEVICE void count_handovers(u32 count) const {
        if (lane_index() == 0) {
            own.handovers += count;
            activity().hand_over(count);
        }
    }

    // ---- The worker's deques ----

    SWG_DEVICE Deque deque(u32 queue) const { return deque_at(launch, own, folded(queue)); }

    // Those of the queues whose deque has tasks.
    SWG_DEVICE u32 deques(u32 among = TASK_QUEUES) const {
        return ballot(is_among(among) && own.deques[folded(lane_index())].top != 0);
    }

    // ---- The backlogs ----

    // Those of the queues with initial tasks that this worker may take.
    SWG_DEVICE u32 initial_tasks(u32 among = TASK_QUEUES) const {
        return ballot(is_among(among) && initial(lane_index()).may_remain());
    }

    // Those of the queues whose backlog seems to have tasks, initial ones included. An idle worker does not always
    // look.
    SWG_DEVICE u32 backlogs(u32 among = TASK_QUEUES) const {
        if (among == 0 || !may_poll_shared())
            return 0;
        return ballot(is_among(among & ~launch.held) &&
                      (initial(lane_index()).may_remain() || backlog(lane_index()).ready() > 0));
    }

    // Moves a fair share of the backlog's oldest tasks into the empty deque, the oldest on top. Returns how many. With
    // `spills_first`, spilled tasks go before initial ones, so that they do not pile up behind them.
    SWG_DEVICE u32 refill(u32 queue, bool spills_first = false) const {
        const Deque into = deque(queue);
        const bool has_initial = initial(queue).may_remain();
        const bool looks = !has_initial || (spills_first && own.high_water[queue] != 0);
        const i32 ready = once_per_warp([&] { return looks ? backlog(queue).ready() : 0; });
        if (ready <= 0)
            return has_initial ? initial(queue).take(into, index) : 0;
        const u32 fair = least(static_cast<u32>(ready) / workers(), into.capacity / 4);
        const u32 batches = greatest(fair / batch(queue), 1U);
        return backlog(queue).take(into, least(batches * batch(queue), into.capacity), watchdog());
    }

    // The same from an even, fixed split of the initial tasks. A policy takes all of them this way, or none.
    SWG_DEVICE u32 refill_from_own_split(u32 queue) const { return initial(queue).take_fixed(deque(queue), index); }

    // Moves `count` tasks, from the deque's slot `first` up, to the end of the backlog. A full one fails the run.
    SWG_DEVICE void spill(u32 queue, u32 first, u32 count) const {
        const Deque from = deque(queue);
        append(queue, count, lane_index(), [&](u32 i) { return from.slot(first + i); });
        from.remove(first, count);
    }

    // The runtime's: Ring::put on the backlog. If that is full, fails the run and returns false.
    template <class Source>
    SWG_DEVICE bool append(u32 queue, u32 count, u32 first, Source source) const {
        const Ring ring = backlog(queue);
        return note_length(queue, ring.put(count, first, source, watchdog()), ring.capacity);
    }

    // ---- The rings that the policy asked for, first in and first out ----

    // Moves the top `count` tasks of the deque, each to ring choose(task, i), where i counts them from the oldest.
    template <class Choose>
    SWG_DEVICE void send(u32 queue, u32 count, Choose choose) const {
        const Deque from = deque(queue);
        const u32 first = from.size() - count;
        SWG_NO_UNROLL
        for (u32 round = 0; round < count; round += WARP_LANES) {
            const u32 i = round + lane_index();
            const Quad *task = from.slot(first + least(i, count - 1));
            const u32 chosen = choose(task, least(i, count - 1));
            reconverge();
            const Ring ring = own_ring(queue, chosen);
            const u32 length =
                ring.put_each(lanes_alike(i < count ? chosen : ~0U), i < count ? task : nullptr, watchdog());
            if (!note_length(queue, greatest_in_warp(length), ring.capacity))
                break;
        }
        from.resize(first);
    }

    // Any lane. A hint that receive would find something.
    SWG_DEVICE bool ring_has_tasks(u32 queue, u32 ring) const { return own_ring(queue, ring).ready() > 0; }

    // Moves up to `wanted` of the ring's oldest tasks into the empty deque, the oldest on top. Returns how many.
    SWG_DEVICE u32 receive(u32 queue, u32 ring, u32 wanted) const {
        return own_ring(queue, ring).take(deque(queue), least(wanted, deque(queue).capacity), watchdog());
    }

private:
    static SWG_DEVICE bool is_among(u32 queues) { return (queues >> lane_index() & 1) != 0; }

    SWG_DEVICE Ring backlog(u32 queue) const { return Ring::of(launch.queues[folded(queue)].ring, 0, quads(queue)); }
    SWG_DEVICE Ring own_ring(u32 queue, u32 ring) const {
        return Ring::of(launch.policy_rings[folded(queue)], ring, quads(queue));
    }
    SWG_DEVICE InitialTasks initial(u32 queue) const {
        return {launch.queues[folded(queue)].initial, launch.cursors->of[folded(queue)],
                &own.initial_passed[folded(queue)], workers()};
    }

    SWG_DEVICE bool note_length(u32 queue, u32 length, u32 capacity) const {
        if (lane_index() == 0) {
            if (length <= capacity)
                own.high_water[queue] = greatest(own.high_water[queue], length);
            else
                watchdog().fail(SWG_FAILURE_RING_FULL, queue, static_cast<i32>(capacity));
        }
        sync_warp(); // every lane reads the mark
        return length <= capacity;
    }
};

} // namespace swg
