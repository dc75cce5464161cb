// warp_collectives_cuda.cuh as plain loops, since CUB does not compile for the host.
#pragma once

#include <swingle/target.cuh>

namespace swg {

template <u32 LANES, class T, class Combine>
T warp_scan(T value, Combine combine) {
    const u32 rank = lane_index() % LANES;
    for (u32 distance = 1; distance < LANES; distance *= 2) {
        const T before = shuffle(value, lane_index() - least(distance, rank), team_lanes<LANES>());
        if (rank >= distance)
            value = combine(before, value);
    }
    return value;
}

template <u32 LANES, class T, class Combine>
T warp_reduce(T value, Combine combine) {
    return shuffle(warp_scan<LANES>(value, combine), lane_index() | (LANES - 1), team_lanes<LANES>());
}

template <u32 Width, class T, int Items>
void load_striped(u32 rank, const T *from, T (&items)[Items], u32 count) {
    for (u32 i = 0; i < Items && rank + i * Width < count; i++)
        items[i] = from[rank + i * Width];
}

template <u32 Width, class T, int Items>
void store_striped(u32 rank, T *to, T (&items)[Items], u32 count) {
    for (u32 i = 0; i < Items && rank + i * Width < count; i++)
        to[rank + i * Width] = items[i];
}

} // namespace swg
