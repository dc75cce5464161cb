// A task that a worker runs: its spawns go to the worker's deques, and its scratch memory is in the BlockMemory, or on
// loan.
#pragma once

#include "runtime/device/core/cells.cuh"
#include "runtime/device/core/nodes.cuh"
#include "runtime/device/worker/scratch.cuh"
#include "runtime/device/worker/shelves.cuh"
#include "runtime/device/worker/staging.cuh"
#if SWG_SCHEDULED
#include "runtime/device/worker/unfolding.cuh"
#endif

namespace swg {

template <class P>
SWG_DEVICE bool may_spawn(const TaskContext &context) {
    if constexpr (!SCHEDULED)
        Watchdog{context.launch}.fail(SWG_FAILURE_GRID_SPAWNED, queue_of<P>, 0);
    return SCHEDULED;
}

namespace detail {

#if SWG_SCHEDULED
constexpr bool DEFERS = ThisPolicy::defers_late_tasks && RANKED_QUEUES != 0;
constexpr bool STARTS_EARLY = ThisPolicy::starts_nodes_early && GRAPHS;
#else
constexpr bool DEFERS = false;
constexpr bool STARTS_EARLY = false;
#endif

SWG_DEVICE bool is_early(const swg_launch &launch) { return STARTS_EARLY && launch.graph.batch_count != 0; }

template <class Q>
constexpr bool is_deferrable = (DEFERS && has_priority<Q> && Procedures::has<Q>);

template <class Q, class Store>
SWG_DEVICE bool shelve_if_late([[maybe_unused]] const TaskContext &context,
                               [[maybe_unused]] const typename Q::Payload &payload, [[maybe_unused]] Store store) {
    if constexpr (is_deferrable<Q>) {
        const u32 priority = Q::priority(payload);
        if (priority > context.spawns_to->kept.shelves[queue_of<Q>].limit) {
            Shelves{context.launch, *context.spawns_to}.add(queue_of<Q>, priority, store);
            return true;
        }
    }
    return false;
}

template <class Q>
struct PayloadStore {
    const typename Q::Payload &payload;
    SWG_DEVICE void operator()(Quad *slot) const { store_payload<Q>(slot, payload); }
};

} // namespace detail

template <class Q, bool FewLanes>
SWG_DEVICE void stage(const TaskContext &context, const typename Q::Payload &payload) {
    if (!detail::shelve_if_late<Q>(context, payload, detail::PayloadStore<Q>{payload}))
        detail::stage_with<Q, FewLanes>(context, detail::PayloadStore<Q>{payload});
}

// The first lane of a warp task keeps its latest spawn of the same procedure in registers. If the turn goes on, that is
// the next task, and it never visits the deque. Not if a slot has hidden words.
template <class P>
constexpr bool keeps_next = (detail::HIDDEN_WORDS == 0 && P::width == WARP_LANES && quads_of<P> <= 2 &&
                             Procedures::has<P>);

template <class P>
struct NextTask {
    typename P::Payload payload;
    u32 count; // 0 or 1
};

template <class P>
template <class Q>
SWG_DEVICE void Task<P>::spawn(const typename Q::Payload &payload) {
    if (!may_spawn<P>(context) || detail::shelve_if_late<Q>(context, payload, detail::PayloadStore<Q>{payload}))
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
    constexpr bool FEEDS = detail::feeds<P, Q>;
    constexpr bool IN_STEP = FEEDS && P::width == WARP_LANES && !detail::is_deferrable<Q>;
    if (staged.count != 0)
        detail::stage_with<Q, batch_of<P> <= 4, FEEDS, IN_STEP>(context, detail::PayloadStore<Q>{staged.payload});
}

// A short range is written out at once, with one reservation. A long one becomes a Range task.
template <class P>
template <class Q>
SWG_DEVICE void Task<P>::spawn_range(const typename Q::Payload &base, u64 count) {
    static_assert(takes_ranges<Q>,
                  SWG_BRIEFLY "to take ranges, a procedure declares Payload at(const Payload &, uint64_t)");
    constexpr u32 SHORT = 32;
    if (count == 0 || !may_spawn<P>(context))
        return;
    if (count > SHORT)
        return spawn<Range<Q>>({{0, count}, base});
    const auto all = static_cast<u32>(count);
    if constexpr (detail::is_deferrable<Q>) {
        SWG_NO_UNROLL
        for (u32 i = 0; i < all; i++)
            stage<Q, batch_of<P> <= 4>(context, Q::at(base, i));
    } else {
        const Deque deque = deque_at(context.launch, *context.spawns_to, queue_of<Q>);
        const u32 first = deque.reserve(all);
        context.loops[queue_of<Q>].own_slots = 0;
        const u32 fitting = least(all, deque.capacity - least(first, deque.capacity));
        SWG_NO_UNROLL
        for (u32 i = 0; i < fitting; i++)
            store_payload<Q>(deque.slot(first + i), Q::at(base, i));
        SWG_NO_UNROLL
        for (u32 i = fitting; i < all; i++)
            if (Quad *slot = detail::find_slot<Q, detail::feeds<P, Q>>(context, first + i, first + all))
                store_payload<Q>(slot, Q::at(base, i));
    }
}

template <class P>
SWG_DEVICE void detail::end_node(Task<P> &task) {
    if (!is_early(task.context.launch)) {
        if (task.rank == 0)
            stage<typename Deferred<Ending, P>::Type, batch_of<P> <= 4>(task.context, {task.node});
    } else if (!ThisProgram::awaits_only_cells) {
        task.publish(ENDED);
    }
}

// Every lane of the team calls.
template <class P>
SWG_DEVICE void run_task(const TaskContext &context, ThisProgram::Totals &totals, const typename P::Payload &payload,
                         u32 node) {
    const u32 team = lane_index() / P::width;
    unsigned char *scratch = LENDS_SCRATCH && queue_of<P> == BORROWER
                                 ? detail::ScratchLoan{context.launch, context.first_warp}.memory()
                                 : block_memory().scratch + context.first_warp * WARP_SCRATCH_BYTES;
    run_task_in<P>(scratch + team * bytes_of<typename P::Scratch>, context, totals, payload, node);
}

SWG_DEVICE Quad *team_exchange(const TaskContext &context) { return block_memory().exchange + context.first_warp; }

} // namespace swg
