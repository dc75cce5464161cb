// All that differs between a GPU and the CPU back end: thread indices, collectives, atomics, clocks and copies.
// Code that keeps to this header runs on both.
//
// Each target defines the same names; target_cuda.cuh says what they mean. On the CPU, orderings sit on atomic
// operations and never on a fence of their own, so that ThreadSanitizer understands them.
#pragma once

#include <stdint.h>

namespace swg {

using u32 = uint32_t;
using i32 = int32_t;
using u64 = uint64_t;
using i64 = int64_t;

constexpr u32 WARP_LANES = 32;
constexpr u32 ALL_LANES = 0xffffffffU;

// The widest unit that a lane moves in one instruction.
struct alignas(16) Quad {
    u32 words[4];
};

} // namespace swg

#ifdef __CUDACC__
#include "runtime/device/target/target_cuda.cuh"
#else
#include "runtime/device/target/target_cpu.cuh"
#endif

namespace swg {

template <class T>
SWG_DEVICE constexpr T least(T a, T b) {
    return b < a ? b : a;
}
template <class T>
SWG_DEVICE constexpr T greatest(T a, T b) {
    return a < b ? b : a;
}
SWG_DEVICE constexpr u32 divide_up(u32 a, u32 b) { return (a + b - 1) / b; }
SWG_DEVICE constexpr u32 round_up(u32 a, u32 b) { return divide_up(a, b) * b; }

// How many of the lanes in `mask` come before this one.
SWG_DEVICE u32 rank_among(u32 mask) { return count_bits(mask & ((1U << lane_index()) - 1)); }

// The lowest bit above `after`, or else the lowest of all.
SWG_DEVICE u32 next_bit_round(u32 bits, u32 after) {
    const u32 later = bits & (~1U << after);
    return lowest_bit(later != 0 ? later : bits);
}

// The mask of this lane's team, in a warp of teams of Width lanes.
template <u32 Width>
SWG_DEVICE u32 team_lanes() {
    if constexpr (Width >= WARP_LANES)
        return ALL_LANES;
    else
        return ((1U << Width) - 1) << (lane_index() / Width * Width);
}

// Any plain value from `source_lane`, to the lanes in `mask`, which all call.
template <class T>
SWG_DEVICE T shuffle(T value, u32 source_lane, u32 mask = ALL_LANES) {
    u32 words[divide_up(sizeof(T), sizeof(u32))] = {};
    memcpy(words, &value, sizeof(T));
    SWG_UNROLL
    for (u32 &word : words)
        word = shuffle_word(word, source_lane, mask);
    memcpy(&value, words, sizeof(T));
    return value;
}

// Lane 0 evaluates `action`, and the whole warp gets the result: lanes that each read a changing value might disagree.
template <class Action>
SWG_DEVICE auto once_per_warp(Action action) {
    decltype(action()) result{};
    if (lane_index() == 0)
        result = action();
    return shuffle(result, 0);
}

// Lane 0 does `action`, and the warp syncs. Without the sync the compiler may end this branch where others end, and the
// assembler then takes what those decide for different in each lane: see reconverge.
template <class Action>
SWG_DEVICE void in_first_lane(Action action) {
    if (lane_index() == 0)
        action();
    sync_warp();
}

SWG_DEVICE u32 greatest_in_warp(u32 value) {
    SWG_UNROLL
    for (u32 distance = 1; distance < WARP_LANES; distance *= 2)
        value = greatest(value, shuffle(value, lane_index() ^ distance));
    return shuffle(value, 0); // so that the assembler knows it to be the same in every lane
}

SWG_DEVICE void copy_quads(Quad *to, const Quad *from, u32 quads) {
    SWG_NO_UNROLL // unrolled to a length known only at run time, it would defeat reconverge
    for (u32 i = 0; i < quads; i++)
        to[i] = from[i];
}

} // namespace swg
