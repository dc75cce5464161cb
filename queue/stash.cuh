// Slots of a Pool that one worker keeps at hand, in shared memory, so that most claims and releases touch nothing
// global. The slot released last is claimed first, while it is still in the cache.
#pragma once

#include "queue/pool.cuh"

namespace swg {

// Zeroed at the start. Lanes either all claim or all release; the whole warp calls settle in between.
template <u32 CAPACITY>
struct Stash {
    u32 count; // signed: lanes that find it empty or full push it out of bounds
    u32 indices[CAPACITY];

    SWG_DEVICE u32 claim(const Pool &pool) {
        const auto before = static_cast<i32>(shared_fetch_add(&count, ~0U));
        return __builtin_expect(before > 0, 1) ? indices[before - 1] : pool.claim();
    }

    SWG_DEVICE void release(const Pool &pool, u32 index) {
        const u32 before = shared_fetch_add(&count, 1);
        if (__builtin_expect(before < CAPACITY, 1))
            indices[before] = index;
        else
            pool.release(index);
    }

    SWG_DEVICE void settle() {
        sync_warp();
        in_first_lane([&] { count = least(static_cast<u32>(greatest(static_cast<i32>(count), 0)), CAPACITY); });
    }

    // The whole warp, as the worker leaves.
    SWG_DEVICE void give_back(const Pool &pool) {
        settle();
        SWG_NO_UNROLL
        for (u32 i = lane_index(); i < count; i += WARP_LANES)
            store_release(pool.link(indices[i]), Pool::FREE); // as Pool::release, but with one add for all
        if (lane_index() == 0 && count != 0)
            fetch_add(&pool.storage.used->value, 0 - count);
        reconverge();
    }
};

} // namespace swg
