// The wait from a task's spawn to its start. In a counted program, the last word of a task's slot holds the time of its
// spawn. Policies move whole slots, so it travels without their knowing.
#pragma once

#include "queue/deque.cuh"
#include "runtime/device/core/program.cuh"

namespace swg {

// The whole warp makes each call.
struct Waits {
    const swg_launch &launch;
    swg_worker_activity &own;

    // For tasks that did not come through store_payload.
    static SWG_DEVICE void stamp(const Deque &deque, u32 first, u32 count) {
        if constexpr (COUNTED) {
            SWG_NO_UNROLL
            for (u32 i = lane_index(); i < count; i += WARP_LANES)
                deque.slot(first + i)[deque.quads - 1].words[3] = spawn_stamp(wall_nanoseconds());
            reconverge();
        }
    }

    // Each team gives the slot of its task, and the first `count` teams have one.
    template <class P>
    SWG_DEVICE void note(const Quad *slot, u32 count) const {
        const bool leads = lane_index() % P::width == 0 && lane_index() / P::width < count;
        const u32 wait = leads ? wait_since(slot[quads_of<P> - 1].words[3]) : 0;
        const u32 bucket = leads ? bucket_of(wait) : ~0U;
        const u32 alike = batch_of<P> == 1 ? 1 : lanes_alike(bucket);
        if (leads && rank_among(alike) == 0)
            fetch_add(&launch.activity.tally->waits[block_index() % SWG_WAIT_SHARDS][bucket], u64{count_bits(alike)});
        if (any(wait > own.longest_wait)) {
            const u32 longest = greatest_in_warp(wait);
            sync_warp(); // every lane has read the old one
            if (lane_index() == 0)
                own.longest_wait = longest;
        }
    }

private:
    // Initial tasks have no stamp, and have waited since the run began.
    SWG_DEVICE u32 wait_since(u32 stamp) const {
        constexpr u32 SKEW = 1024; // a spawn that seems to lie this little ahead was just now
        const u32 wait = spawn_stamp(wall_nanoseconds()) - (stamp != 0 ? stamp : spawn_stamp(own.first_ns));
        return wait > 0 - SKEW ? 0 : wait;
    }

    // Like a float: an exponent, and the wait's leading bits. The host's middle_of is the inverse.
    static SWG_DEVICE u32 bucket_of(u32 wait) {
        const u32 shift = highest_bit(wait / SWG_WAIT_STEPS | 1);
        return shift * SWG_WAIT_STEPS + (wait >> shift);
    }
};

} // namespace swg
