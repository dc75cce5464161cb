// Fork and join: what a forking or fulfilling task does, and what its worker then does with a fulfilment.
#pragma once

#include "runtime/device/core/join_record.cuh"
#include "runtime/device/worker/worker_task.cuh"

namespace swg {

template <class P>
template <class Q>
SWG_DEVICE Join<Q> Task<P>::fork(const typename Q::Payload &continuation, u32 promises) {
    if (promises == 0)
        spawn<Q>(continuation);
    if (promises == 0 || !may_spawn<P>(context))
        return {detail::WITHOUT_PROMISES};
    return open_join<Q>(context.launch, continuation, promises, [&] {
        WorkerMemory &own = *context.spawns_to;
        return own.kept.joins.claim(detail::join_records(context.launch, own),
                                    detail::Supplier{context.launch, queue_of<Q>, true});
    });
}

template <class P>
template <class T>
SWG_DEVICE void Task<P>::fulfil(Promise<T> promise, const typename Promise<T>::Value &value) {
    if constexpr (HAS_JOINS) {
        if (!write_promised(context.launch, promise, value))
            return;
        spawn<typename Deferred<Fulfilment, T>::Type>({promise.record});
    }
}

// The whole warp.
template <u32 N>
SWG_DEVICE void send_fulfilments(const TaskContext &context, const Signal<Fulfilment> (&staged)[N], bool combines) {
    Signal<Fulfilment> signals[N];
    memcpy(signals, staged, sizeof signals);
    // In a tree few tasks share a join, so the first few signals decide for all.
    constexpr u32 SAMPLE = 3;
    if (combines && shuffle(staged[0].payload.record, 0) == shuffle(staged[0].payload.record, SAMPLE)) {
        SWG_UNROLL
        for (u32 i = 0; i < N; i++)
            signals[i].count = detail::combine_signals(staged[i].count != 0, staged[i].payload.record);
    }
    auto &stash = context.spawns_to->kept.joins;
    stash.settle();
    close_promises(context.launch, signals, [&](u32 number, auto tag, const auto &payload) {
        stage<typename decltype(tag)::Type, false>(context, payload);
        stash.release(detail::join_records(context.launch, *context.spawns_to), number);
    });
    reconverge();
    stash.settle();
}

} // namespace swg
