// How a worker sends the signals that its tasks have staged. The whole warp calls, once the team has finished.
#pragma once

#include "runtime/device/worker/counters.cuh"
#include "runtime/device/worker/joins.cuh"
#include "runtime/device/worker/outlet.cuh"

namespace swg {

template <class S>
constexpr bool is_completion = false;
template <class P>
constexpr bool is_completion<Completion<P>> = true;

// A lane sends several fulfilments at once, which share their trips to memory: four if their records are small. Only
// thread tasks make enough of them.
constexpr u32 FULFILMENTS_PER_LANE =
    ThisProgram::has_thread_tasks ? greatest(8 / round_up(ThisProgram::join_quads, 2), 1U) : 1;
template <class S>
constexpr u32 signals_per_lane = same_type<S, Fulfilment> ? FULFILMENTS_PER_LANE : 1;

template <class S>
SWG_DEVICE Signal<S> read_signal(bool present, const Quad *slot) {
    return {present, present ? load_payload<S>(slot) : typename S::Payload{}};
}

template <class S, u32 N>
SWG_DEVICE void send_batch(const TaskContext &context, const Signal<S> (&signals)[N], u32 patience) {
    sync_warp(); // lanes have read the deques' sizes, which a released task changes; a vote does not order that
    if constexpr (same_type<S, Fulfilment>) {
        send_fulfilments(context, signals);
    } else if constexpr (is_completion<S>) {
        send_results<typename S::Sender>(context.launch, signals[0].present, signals[0].payload);
        reconverge();
    } else {
        Arriver<typename S::Successor>{context, signals[0].payload}.send(signals[0].present, patience);
    }
}

// Only a worker with nothing else to do can afford to follow a counter. Lane q looks at deque q and its initial tasks.
SWG_DEVICE bool lane_sees_work(const TaskContext &context, u32 except) {
    const WorkerMemory &own = *context.spawns_to;
    const u32 deque = least(lane_index(), DEQUES - 1);
    const u32 queue = folded(least(lane_index(), QUEUES - 1));
    const u32 tasks = own.deques[deque].top; // both read before either is tested, which saves a wait
    const bool has_initial = own.initial_passed[queue] < context.launch.queues[queue].initial.count;
    return (deque != except && tasks != 0) || has_initial;
}

template <class S>
SWG_DEVICE void send_staged(const TaskContext &context, u32 patience) {
    WorkerMemory &own = *context.spawns_to;
    const Deque staged = deque_at(context.launch, own, queue_of<S>);
    const u32 size = shuffle(staged.size(), 0);
    if (size == 0)
        return;
    if (size > staged.capacity)
        overflow_at(context.launch, own, queue_of<S>).drain([&](u32 count, u32 rank, const Quad *slot) {
            send_batch<S, 1>(context, {read_signal<S>(rank < count, slot)}, 0);
            return true;
        });
    const u32 kept = least(size, staged.capacity);
    constexpr u32 AT_ONCE = signals_per_lane<S> * WARP_LANES;
    SWG_NO_UNROLL
    for (u32 first = 0; first < kept; first += AT_ONCE) {
        Signal<S> signals[signals_per_lane<S>]{};
        SWG_UNROLL
        for (u32 i = 0, slot = first + lane_index(); i < signals_per_lane<S>; i++, slot += WARP_LANES)
            overwrite(signals[i], read_signal<S>(slot < kept, staged.slot(least(slot, kept - 1))));
        const bool is_free = !any(lane_sees_work(context, queue_of<S>)) && first + AT_ONCE >= kept;
        send_batch<S>(context, signals, is_free ? patience : 0);
    }
    staged.resize(0);
}

SWG_DEVICE void send_signals(const TaskContext &context, u32 patience) {
    Deques::for_each([&](auto tag) {
        using S = typename decltype(tag)::Type;
        if constexpr (queue_of<S> >= QUEUES)
            send_staged<S>(context, patience);
    });
}

} // namespace swg
