// Operations of a task's whole team, at any width. Every lane of the team makes the same call.
//
// On a GPU they are CUB, which adds a second or more to a cold compile; hence a header of their own. A procedure may
// use CUB or PTX directly, but then runs on a GPU only, and cub::Block* only if it is the program's widest.
#pragma once

#include <swingle/procedure.cuh>

#include "runtime/device/contract/team_exchange.cuh"

namespace swg {

// The value of the lane with this rank.
template <class P, class T>
SWG_DEVICE T team_broadcast(Task<P> &task, T value, u32 rank) {
    if constexpr (P::width <= WARP_LANES)
        return shuffle(value, lane_index() - task.rank + rank, team_lanes<P::width>());
    else
        return across_warps(task, value, task.rank == rank, [&](auto of_warp) { return of_warp(rank / WARP_LANES); });
}

// All values combined in the order of their ranks, in every lane. `combine` must be associative.
template <class P, class T, class Combine>
SWG_DEVICE T team_reduce(Task<P> &task, T value, Combine combine) {
    const T part = warp_reduce<warp_part_of<P>>(value, combine); // in its first lane
    if constexpr (P::width <= WARP_LANES)
        return team_broadcast(task, part, 0);
    else
        return across_warps(task, part, lane_index() == 0, [&](auto of_warp) {
            T total = of_warp(0);
            for (u32 warp = 1; warp < P::width / WARP_LANES; warp++)
                total = combine(total, of_warp(warp));
            return total;
        });
}

// The inclusive scan: the values of ranks 0 to this lane's, combined in order.
template <class P, class T, class Combine>
SWG_DEVICE T team_scan(Task<P> &task, T value, Combine combine) {
    const T part = warp_scan<warp_part_of<P>>(value, combine);
    if constexpr (P::width <= WARP_LANES)
        return part;
    else
        return across_warps(task, part, lane_index() == WARP_LANES - 1, [&](auto of_warp) {
            T total = part;
            for (u32 warp = task.rank / WARP_LANES; warp-- > 0;)
                total = combine(of_warp(warp), total);
            return total;
        });
}

// A tile of `count` values, striped: a lane's item i is value rank + i * width. Items past `count` are left alone.
template <class P, class T, int Items>
SWG_DEVICE void team_load(Task<P> &task, const T *from, T (&items)[Items], u32 count) {
    load_striped<P::width>(task.rank, from, items, count);
}

template <class P, class T, int Items>
SWG_DEVICE void team_store(Task<P> &task, T *to, T (&items)[Items], u32 count) {
    store_striped<P::width>(task.rank, to, items, count);
}

} // namespace swg
