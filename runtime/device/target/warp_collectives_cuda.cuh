// The part of a team operation that stays within a warp, on CUB. LANES is a power of two, for which CUB uses shuffles
// and needs no storage.
#pragma once

#include <swingle/target.cuh>

#include <cub/block/block_load.cuh>
#include <cub/block/block_store.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cub/warp/warp_scan.cuh>

namespace swg {

template <u32 LANES, class T, class Combine>
SWG_DEVICE T warp_reduce(T value, Combine combine) {
    typename cub::WarpReduce<T, LANES>::TempStorage unused;
    return cub::WarpReduce<T, LANES>(unused).Reduce(value, combine);
}

template <u32 LANES, class T, class Combine>
SWG_DEVICE T warp_scan(T value, Combine combine) {
    if constexpr (LANES > 1) {
        typename cub::WarpScan<T, LANES>::TempStorage unused;
        cub::WarpScan<T, LANES>(unused).InclusiveScan(value, value, combine);
    }
    return value;
}

template <u32 Width, class T, int Items>
SWG_DEVICE void load_striped(u32 rank, const T *from, T (&items)[Items], u32 count) {
    cub::LoadDirectStriped<Width>(static_cast<int>(rank), from, items, static_cast<int>(least(count, Width * Items)));
}

template <u32 Width, class T, int Items>
SWG_DEVICE void store_striped(u32 rank, T *to, T (&items)[Items], u32 count) {
    cub::StoreDirectStriped<Width>(static_cast<int>(rank), to, items, static_cast<int>(least(count, Width * Items)));
}

} // namespace swg
