// A task that a worker runs: its spawns go to the worker's deques, and its scratch memory is in the BlockMemory, or on
// loan.
#pragma once

#include "runtime/device/core/task.cuh"
#include "runtime/device/worker/scratch.cuh"

namespace swg {

template <class P>
SWG_DEVICE bool may_spawn(const TaskContext &context) {
    if constexpr (!SCHEDULED)
        Watchdog{context.launch}.fail(SWG_FAILURE_GRID_SPAWNED, queue_of<P>, 0);
    return SCHEDULED;
}

// Only stores the task. Nobody sees it until the worker settles its deques, after the team has finished.
template <class Q, bool FewLanes>
SWG_DEVICE void stage(const TaskContext &context, const typename Q::Payload &payload) {
    const Deque deque = deque_at(context.launch, *context.spawns_to, queue_of<Q>);
    const u32 index = FewLanes ? deque.reserve_alone() : deque.reserve(1);
    if (__builtin_expect(index < deque.capacity, 1))
        store_payload<Q>(deque.slot(index), payload);
    else if (Quad *room = overflow_at(context.launch, *context.spawns_to, queue_of<Q>).add(index))
        store_payload<Q>(room, payload);
    else
        Watchdog{context.launch}.fail(SWG_FAILURE_OVERFLOW_FULL, queue_of<Q>, 0);
}

// The first lane of a warp task keeps its latest spawn of the same procedure in registers. If the turn goes on, that is
// the next task, and it never visits the deque. A counted program needs the slot, for the time of the spawn.
template <class P>
constexpr bool keeps_next = !COUNTED && (P::width == WARP_LANES) && (quads_of<P> <= 2) && Procedures::has<P>;

template <class P>
struct NextTask {
    typename P::Payload payload;
    u32 count; // 0 or 1
};

template <class P>
template <class Q>
SWG_DEVICE void Task<P>::spawn(const typename Q::Payload &payload) {
    if (!may_spawn<P>(context))
        return;
    NextTask<Q> staged{payload, 1};
    if constexpr (same_type<P, Q> && keeps_next<P>) {
        if (rank == 0) {
            auto &next = *static_cast<NextTask<P> *>(context.next);
            const NextTask<P> older = next;
            overwrite(next, staged);
            overwrite(staged, older);
        }
    }
    if (staged.count != 0)
        stage<Q, batch_of<P> <= 4>(context, staged.payload);
}

// A short range is written out at once, with one reservation. A long one, or what does not fit, becomes a Range task.
template <class P>
template <class Q>
SWG_DEVICE void Task<P>::spawn_range(const typename Q::Payload &base, u64 count) {
    static_assert(takes_ranges<Q>,
                  SWG_BRIEFLY "to take ranges, a procedure declares Payload at(const Payload &, uint64_t)");
    constexpr u32 SHORT = 32;
    if (count == 0 || !may_spawn<P>(context))
        return;
    u32 written = 0;
    if (count <= SHORT) {
        const Deque deque = deque_at(context.launch, *context.spawns_to, queue_of<Q>);
        const u32 first = deque.reserve(static_cast<u32>(count));
        written = least(static_cast<u32>(count), deque.capacity - least(first, deque.capacity));
        SWG_NO_UNROLL
        for (u32 i = 0; i < written; i++)
            store_payload<Q>(deque.slot(first + i), Q::at(base, i));
    }
    if (written < count)
        spawn<Range<Q>>({{written, count - written}, base});
}

// Every lane of the team calls.
template <class P>
SWG_DEVICE void run_task(const TaskContext &context, ThisProgram::Totals &totals, const typename P::Payload &payload) {
    const u32 team = lane_index() / P::width;
    unsigned char *scratch = LENDS_SCRATCH && queue_of<P> == BORROWER
                                 ? detail::ScratchLoan{context.launch, context.first_warp}.memory()
                                 : block_memory().scratch + context.first_warp * WARP_SCRATCH_BYTES;
    run_task_in<P>(scratch + team * bytes_of<typename P::Scratch>, context, totals, payload);
}

SWG_DEVICE Quad *team_exchange(const TaskContext &context) { return block_memory().exchange + context.first_warp; }

} // namespace swg
