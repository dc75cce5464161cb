// How a task is run, under a policy or a baseline. What it spawns is up to worker_task.cuh or wave_task.cuh.
#pragma once

#include "runtime/device/core/watchdog.cuh"

namespace swg {

namespace detail {

// What a lane knows once its spawns have reached a new page: see stage_with.
struct SpawnLoop {
    static constexpr u32 FEW = 4;

    u32 overflows;
    u32 has_company;
    u32 own_slots; // that are left to it in the page, if it is alone or its warp is in step
    u32 top;       // of the deque, likewise
    Quad *slot;
};

} // namespace detail

struct TaskContext {
    const swg_launch &launch;
    WorkerMemory *spawns_to; // null in the baselines
    u32 first_warp;          // of the team, in the block
    void *next = nullptr;    // a NextTask, where the procedure keeps one
    bool is_alone = false;   // no other lane of the worker has a task
    mutable detail::SpawnLoop loops[DEQUES]{};
    mutable bool has_given_up = false; // a wait for another node
};

// NOLINTNEXTLINE(readability-redundant-declaration): only a procedure that includes team.cuh has seen it
SWG_DEVICE Quad *team_exchange(const TaskContext &context); // a Quad for each warp of a wide team

namespace detail {

// A block whose barrier ids are not constants claims all 16, which only large blocks can afford.
template <u32 Id = 0>
SWG_DEVICE void sync_stretch(u32 first_warp, u32 threads) {
    constexpr u32 MOST_CONSTANT_IDS = 4;
    if constexpr (TEAM_SLOTS == 1) {
        sync_barrier<0>(ThisProgram::narrowest_wide == BLOCK_THREADS ? BLOCK_THREADS : threads);
    } else if constexpr (TEAM_SLOTS > MOST_CONSTANT_IDS) {
        sync_barrier(team_slot(first_warp), threads);
    } else {
        if constexpr (Id + 1 < TEAM_SLOTS) {
            if (team_slot(first_warp) != Id)
                return sync_stretch<Id + 1>(first_warp, threads);
        }
        sync_barrier<Id>(threads);
    }
}

} // namespace detail

template <u32 Width>
SWG_DEVICE void sync_team(const TaskContext &context) {
    if constexpr (Width > WARP_LANES)
        detail::sync_stretch(Width == BLOCK_THREADS ? 0 : context.first_warp, Width);
    else if constexpr (Width > 1)
        sync_warp(team_lanes<Width>());
}

template <class P>
SWG_DEVICE void Task<P>::complete(const typename P::Result &result) {
    static_assert(bytes_of<typename P::Result> != 0, SWG_BRIEFLY "a procedure that completes declares a Result");
    if constexpr (SERVICE)
        spawn<Completion<P>>(result);
}

template <class P>
SWG_DEVICE void Task<P>::sync() {
    sync_team<P::width>(context);
}

template <class P>
SWG_DEVICE void Task<P>::fail(i32 code) {
    Watchdog{context.launch}.fail(SWG_FAILURE_TASK, queue_of<P>, code);
}

namespace detail {

template <class P>
SWG_DEVICE u32 rank_in_team(const TaskContext &context) {
    return is_wide<P> ? thread_index() - context.first_warp * WARP_LANES : lane_index() % P::width;
}

// Every lane of the team, once it has run a node.
template <class P>
SWG_DEVICE void end_node(Task<P> &task);

template <class P>
SWG_DEVICE void run_to_end(Task<P> &task, const typename P::Payload &payload) {
#ifndef __CUDACC__
    emulator->lane->procedure = 1 + queue_of<P>;
#endif
#ifdef SWG_ONLY_NARROW_TASKS // `swingle check` looks for block barriers in what is left
    if constexpr (P::width < BLOCK_THREADS)
#endif
        P::run(task, payload);
#ifndef __CUDACC__
    emulator->lane->procedure = 0;
#endif
    if constexpr (GRAPHS && Procedures::has<P>) {
        if (task.node != NO_NODE)
            end_node(task);
    }
}

} // namespace detail

// Every lane of the team calls.
template <class P> // NOLINTNEXTLINE(readability-non-const-parameter): the task writes to it
SWG_DEVICE void run_task_in(unsigned char *scratch_memory, const TaskContext &context, ThisProgram::Totals &totals,
                            const typename P::Payload &payload, u32 node) {
    constexpr u32 args_offset = args_before(queue_of<P>);
    const auto &args = *reinterpret_cast<const typename P::Args *>(context.launch.args + args_offset);
    if constexpr (scratch_slack_of<P> != 0)
        scratch_memory += -static_cast<u32>(reinterpret_cast<u64>(scratch_memory)) % u32{alignof(typename P::Scratch)};
    auto &scratch = *reinterpret_cast<typename P::Scratch *>(scratch_memory);

    const u32 rank = detail::rank_in_team<P>(context);
    if constexpr (total_count_of<P> != 0) {
        Task<P> task{rank, args, scratch, static_cast<ThisProgram::TotalsOf<P> &>(totals).totals, context, node};
        detail::run_to_end(task, payload);
    } else {
        typename P::Totals none;
        Task<P> task{rank, args, scratch, none, context, node};
        detail::run_to_end(task, payload);
    }
}

} // namespace swg
