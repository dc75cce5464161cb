// A join's record holds a continuation's payload. Its last word counts the promises still open, above the procedure's
// index. Each call is one lane's.
#pragma once

#include "queue/pool.cuh"
#include "runtime/device/core/watchdog.cuh"

namespace swg {

constexpr u32 OPEN_PROMISE = SWG_MAX_PROCEDURES;

SWG_DEVICE Pool join_records(const swg_launch &launch) { return {launch.joins, ThisProgram::join_quads}; }
SWG_DEVICE u32 *join_state(Quad *record) { return &record[ThisProgram::join_quads - 1].words[3]; }

// claim() gives the index of a free record, or Pool::NONE.
template <class Q, class Claim>
SWG_DEVICE Join<Q> open_join(const swg_launch &launch, const typename Q::Payload &continuation, u32 promises,
                             Claim claim) {
    static_assert(Q::continuation,
                  SWG_BRIEFLY "a procedure that joins declares static constexpr bool continuation = true");
    const bool is_countable = promises <= ~0U / OPEN_PROMISE;
    const u32 index = is_countable ? claim() : Pool::NONE;
    if (index == Pool::NONE) {
        Watchdog{launch}.fail(is_countable ? SWG_FAILURE_JOINS_FULL : SWG_FAILURE_TOO_MANY_PROMISES, queue_of<Q>, 0);
        return {};
    }
    Quad record[ThisProgram::join_quads] = {};
    memcpy(record, &continuation, sizeof continuation);
    *join_state(record) = promises * OPEN_PROMISE + queue_of<Q>;
    SWG_UNROLL
    for (u32 i = 0; i < ThisProgram::join_quads; i++)
        join_records(launch).slot(index)[i] = record[i];
    return {index + 1};
}

template <class T>
SWG_DEVICE void write_promised(const swg_launch &launch, Promise<T> promise, const T &value) {
    auto *record = reinterpret_cast<unsigned char *>(join_records(launch).slot(promise.record - 1));
    if constexpr (bytes_of<T> != 0)
        *reinterpret_cast<T *>(record + promise.offset) = value;
}

// Closes the signals' promises. Where that was the last, calls release(index of the record, Tag<Q>, payload) with
// the continuation. The N signals share their three trips to memory: the fence, the atomic and the read.
template <u32 N, class Release>
SWG_DEVICE void close_promises(const Pool &records, const Signal<Fulfilment> (&signals)[N], Release release) {
    const auto record = [&](u32 i) { return records.slot(signals[i].payload.record); };
    u32 before[N];
    release_fence(); // pairs with the acquire below, by the last to fulfil
    SWG_UNROLL
    for (u32 i = 0; i < N; i++)
        before[i] = signals[i].count != 0
                        ? fetch_add_after_fence(join_state(record(i)), 0 - signals[i].count * OPEN_PROMISE)
                        : ~0U;

    const auto is_last = [&](u32 i) { return before[i] / OPEN_PROMISE == signals[i].count; };
    SWG_UNROLL
    for (u32 i = 0; i < N; i++)
        if (is_last(i))
            acquire(join_state(record(i)));
    Quad copies[N][ThisProgram::join_quads];
    SWG_UNROLL
    for (u32 i = 0; i < N; i++) {
        SWG_UNROLL
        for (u32 q = 0; q < ThisProgram::join_quads; q++)
            copies[i][q] = is_last(i) ? record(i)[q] : Quad{};
    }
    SWG_UNROLL
    for (u32 i = 0; i < N; i++) {
        Procedures::for_each([&](auto tag) {
            using Q = typename decltype(tag)::Type;
            if constexpr (Q::continuation)
                if (before[i] == signals[i].count * OPEN_PROMISE + queue_of<Q>)
                    release(signals[i].payload.record, tag, load_payload<Q>(copies[i]));
        });
    }
}

} // namespace swg
