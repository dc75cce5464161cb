// How a worker sends the signals that its tasks have staged. The whole warp calls, once the team has finished.
#pragma once

#include "runtime/device/worker/signals/counters.cuh"
#include "runtime/device/worker/signals/joins.cuh"
#include "runtime/device/worker/signals/outlet.cuh"
#include "runtime/device/worker/signals/successors.cuh"

namespace swg::detail {

template <class S>
constexpr bool is_completion = false;
template <class P>
constexpr bool is_completion<Completion<P>> = true;

// The whole warp makes each call. IS_WIDE: for the tasks of a team.
template <bool IS_WIDE>
struct SignalSender {
    const TaskContext context;
    const Meeting &meeting;
    Stacks &stacks;
    const bool combines; // the signals are of many tasks, which may share a counter or a join

    SWG_DEVICE void send_all(u32 patience) const {
        Deques::for_each([&](auto tag) {
            using S = typename decltype(tag)::Type;
            if constexpr (queue_of<S> >= QUEUES)
                send_staged<S>(patience);
        });
    }

    // The top page of those that did not fit their deque.
    template <class S>
    SWG_DEVICE void send_page() const {
        stacks.consume_page(queue_of<S>, [&](const Quad *slots, u32 count) {
            SWG_NO_UNROLL
            for (u32 round = 0; round < count; round += WARP_LANES) {
                const u32 i = round + lane_index();
                send_batch<S, 1>({read<S>(i < count, slots + least(i, count - 1) * quads_of<S>)}, 0);
            }
        });
    }

private:
    // A lane sends several fulfilments at once, which share their trips to memory: four if their records are small.
    // Only thread tasks make enough of them.
    template <class S>
    static constexpr u32 per_lane = !IS_WIDE && ThisProgram::has_thread_tasks && (same_type<S, Fulfilment>)
                                        ? greatest(8 / round_up(ThisProgram::join_quads, 2), 1U)
                                        : 1;

    template <class S>
    static SWG_DEVICE Signal<S> read(bool present, const Quad *slot) {
        return {present ? 1U : 0U, present ? load_payload<S>(slot) : typename S::Payload{}};
    }

    template <class S, u32 N>
    SWG_DEVICE void send_batch(const Signal<S> (&signals)[N], u32 patience) const {
        sync_warp(); // lanes have read the deques' sizes, which a released task changes; a vote does not order that
        if constexpr (same_type<S, Fulfilment>) {
            send_fulfilments(context, signals, combines);
        } else if constexpr (same_type<S, Ending>) {
            release_successors(context, signals[0].count != 0, signals[0].payload.node);
        } else if constexpr (is_completion<S>) {
            send_results<typename S::Sender>(context.launch, signals[0].count != 0, signals[0].payload);
            reconverge();
        } else {
            Arriver<typename S::Successor>{context, meeting, signals[0].payload}.send(signals[0].count != 0, combines,
                                                                                      patience);
        }
    }

    // Only a worker with nothing else to do can afford to follow a counter. Other procedures' initial tasks do not
    // count, since successors go before bulk work. Lane q looks at deque q.
    template <class S>
    SWG_DEVICE bool lane_sees_work() const {
        if constexpr (is_completion<S> || same_type<S, Fulfilment> || same_type<S, Ending>) {
            return true;
        } else {
            constexpr u32 QUEUE = queue_of<typename S::Successor>;
            const WorkerMemory &own = *context.spawns_to;
            const u32 deque = least(lane_index(), DEQUES - 1);
            const u32 tasks = own.deques[deque].top; // both read before either is tested, which saves a wait
            const bool has_initial = own.initial_passed[QUEUE] < context.launch.queues[QUEUE].initial.count;
            return (deque != queue_of<S> && tasks != 0) || has_initial;
        }
    }

    template <class S>
    SWG_DEVICE void send_staged(u32 patience) const {
        WorkerMemory &own = *context.spawns_to;
        const Deque staged = deque_at(context.launch, own, queue_of<S>);
        const u32 size = shuffle(staged.size(), 0);
        if (size == 0)
            return;
        if (__builtin_expect(size > staged.capacity, 0))
            stacks.settle(queue_of<S>, size - staged.capacity, false);
        const u32 kept = least(size, staged.capacity);
        constexpr u32 AT_ONCE = per_lane<S> * WARP_LANES;
        SWG_NO_UNROLL
        for (u32 first = 0; first < kept; first += AT_ONCE) {
            Signal<S> signals[per_lane<S>]{};
            SWG_UNROLL
            for (u32 i = 0, slot = first + lane_index(); i < per_lane<S>; i++, slot += WARP_LANES)
                overwrite(signals[i], read<S>(slot < kept, staged.slot(least(slot, kept - 1))));
            const bool is_free = !any(lane_sees_work<S>()) && first + AT_ONCE >= size;
            send_batch<S>(signals, is_free ? patience : 0);
        }
        staged.resize(0);
    }
};

} // namespace swg::detail
