// Where a running task's spawns wait when the deque is full: slots of a pool in global memory, chained to the worker.
//
// They cannot go straight to a ring. Nobody may start them before the whole team has finished, and a ring slot held
// back for that long would stall every warp that comes round to it.
#pragma once

#include "queue/pool.cuh"

namespace swg {

// In shared memory, zeroed at the start. One chain per lane, so that a warp empties them side by side.
struct OverflowChains {
    u32 heads[WARP_LANES];
};

struct Overflow {
    Pool pool;
    OverflowChains *chains;

    // One lane. Returns room for a task, or null if the pool is full. `spread` picks the chain.
    SWG_DEVICE Quad *add(u32 spread) const {
        const u32 index = pool.claim();
        if (index == Pool::NONE)
            return nullptr;
        const u32 next = shared_exchange(&chains->heads[spread % WARP_LANES], index + 1);
        store_relaxed(pool.link(index), Pool::TAKEN + next);
        return pool.slot(index);
    }

    // The whole warp, once the team has finished. Calls sink(count, rank, task) with up to 32 tasks at a time, one to a
    // lane, until it returns false; a lane without a task has rank 32. Returns how many there were.
    template <class Sink>
    SWG_DEVICE u32 drain(Sink sink) const {
        u32 node = chains->heads[lane_index()]; // a slot's index + 1, or 0
        chains->heads[lane_index()] = 0;
        u32 drained = 0;
        while (const u32 holders = ballot(node != 0)) {
            const u32 count = count_bits(holders);
            drained += count;
            if (!sink(count, node != 0 ? rank_among(holders) : WARP_LANES, pool.slot(greatest(node, 1U) - 1)))
                break;
            if (node != 0) {
                const u32 index = node - 1;
                node = load_relaxed(pool.link(index)) - Pool::TAKEN;
                pool.release(index);
            }
            sync_warp();
        }
        return drained;
    }
};

} // namespace swg
