// How the warps of a block, each a worker in its own right, form a team for one wide task.
//
// A warp posts the task for the stretch of warps around itself, and they join between their own tasks. A fixed stretch
// gives the team its ranks, scratch memory and barrier id without any negotiation. One team forms at a time.
//
// A warp inside a barrier cannot see that the run was stopped, so members first gather in a spin that they can leave.
// One word decides: once `missing` is zero nobody may leave, and once somebody has left it never becomes zero.
#pragma once

#include "runtime/device/core/watchdog.cuh"

namespace swg {

// The whole warp makes each call, except is_called.
struct Meeting {
    u32 warp;

    // Acquires the release in post.
    SWG_DEVICE bool is_called() const { return (shared_load_acquire(&board().missing) >> warp & 1) != 0; }

    // Calls a team, this warp included, for the task in `slot`. False if another is forming.
    SWG_DEVICE bool post(u32 queue, const Quad *slot) const {
        // Acquires the release in clear.
        if (once_per_warp([&] { return shared_compare_exchange_acquire(&board().taken, 0, 1); }) != 0)
            return false;
        if (lane_index() == 0) {
            const u32 warps = width_at(queue) / WARP_LANES;
            const u32 first_warp = least(warp / warps * warps, BLOCK_WARPS - warps);
            board().queue = queue;
            board().first_warp = first_warp;
            copy_quads(board().payloads, slot, quads_at(queue));
            // Pairs with is_called and gather.
            shared_store_release(&board().missing, ALL_LANES >> (WARP_LANES - warps) << first_warp);
        }
        return true;
    }

    // Waits until the team is whole; then every member must enter its barrier. False if the run was stopped or paused
    // first.
    SWG_DEVICE bool gather(const Watchdog &watchdog) const {
        sync_warp();
        const bool whole = once_per_warp([&] { return join_and_wait(watchdog); });
        sync_warp(); // passes lane 0's acquire on to the others
        return whole;
    }

    // The poster, after the team's first barrier, by which all have read the post. Pairs with the acquire in post.
    static SWG_DEVICE void clear() {
        if (lane_index() == 0)
            shared_store_release(&board().taken, 0);
    }

private:
    static SWG_DEVICE Post &board() { return block_memory().post; }

    SWG_DEVICE bool join_and_wait(const Watchdog &watchdog) const {
        constexpr u32 SPINS_PER_WATCH = 64; // the watchdog reads global memory, which takes longer than most meetings
        u32 missing = shared_fetch_and_acq_rel(&board().missing, ~(1U << warp)) & ~(1U << warp);
        for (u32 spins = 1; missing != 0; spins++) {
            if (spins % SPINS_PER_WATCH == 0 && (watchdog.expired() || watchdog.slice_is_over()) &&
                shared_compare_exchange_acquire(&board().missing, missing, missing | 1U << warp) == missing)
                return false;
            nap(20);
            missing = shared_load_acquire(&board().missing);
        }
        return true;
    }
};

} // namespace swg
