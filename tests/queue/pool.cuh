// The pool, and the two containers that are built on it.
#pragma once

#include "tests/queue/rig.cuh"

namespace swg::queue_tests {

SWG_DEVICE Pool pool_of(const Rig &rig) { return {rig.args.pool, RIG_ITEM_QUADS}; }
SWG_DEVICE u32 lane_among_all(const Rig &rig) { return rig.worker * WARP_LANES + lane_index(); }

// All lanes, which are more than the capacity, claim a slot and keep it. The host looks at what they got.
SWG_DEVICE void fill_pool(const Rig &rig) {
    const u32 index = pool_of(rig).claim();
    if (index != Pool::NONE)
        rig.count_seen(index);
}

// All lanes. An item must stay in its slot while the others claim and release theirs.
SWG_DEVICE void churn_pool(const Rig &rig) {
    const Pool pool = pool_of(rig);
    for (u32 round = 0; round < RIG_ROUNDS; round++) {
        const u32 index = pool.claim();
        EXPECT(index != Pool::NONE);
        if (index == Pool::NONE)
            return;
        write_item(pool.slot(index), lane_among_all(rig) * RIG_ROUNDS + round);
        EXPECT(load_relaxed(pool.link(index)) == Pool::TAKEN); // where the CPU back end may switch lanes
        rig.count_seen(read_item(pool.slot(index)));
        pool.release(index);
    }
}

// All warps. Each claims two slots for every lane, which is more than its stash holds.
SWG_DEVICE void churn_stash(const Rig &rig) {
    const Pool pool = pool_of(rig);
    auto &stash = rig.task.scratch.state.stashes[rig.warp];
    for (u32 round = 0; round < RIG_ROUNDS; round += 2) {
        const u32 indices[] = {stash.claim(pool), stash.claim(pool)};
        stash.settle();
        const bool has_slots = indices[0] != Pool::NONE && indices[1] != Pool::NONE;
        EXPECT(has_slots && stash.count == 0);
        if (any(!has_slots))
            return;
        for (u32 i = 0; i < 2; i++)
            write_item(pool.slot(indices[i]), lane_among_all(rig) * RIG_ROUNDS + round + i);
        sync_warp();
        for (const u32 index : indices) {
            rig.count_seen(read_item(pool.slot(index)));
            stash.release(pool, index);
        }
        stash.settle();
        EXPECT(stash.count == STASH_CAPACITY);
        sync_warp();
    }

    if (lane_index() == 0) { // the slot released last is claimed first
        const u32 first = stash.claim(pool);
        const u32 second = stash.claim(pool);
        stash.release(pool, first);
        stash.release(pool, second);
        EXPECT(stash.claim(pool) == second);
        stash.release(pool, second);
    }
    stash.give_back(pool);
}

// All lanes of a block add items to its chains, unevenly, and its first warp drains them. An item that finds the pool
// full counts as seen at once.
SWG_DEVICE void drain_overflow(const Rig &rig) {
    constexpr u32 EACH = 3;
    const Overflow overflow{pool_of(rig), &rig.task.scratch.state.chains};
    for (u32 first = 0; first < RIG_ROUNDS; first += EACH) {
        for (u32 i = first; i < first + EACH; i++) {
            const u32 item = lane_among_all(rig) * RIG_ROUNDS + i;
            if (Quad *room = overflow.add(rig.task.rank * i))
                write_item(room, item);
            else
                rig.count_seen(item);
        }
        reconverge();
        rig.task.sync();
        if (rig.warp == 0) {
            const u32 drained = overflow.drain([&](u32 count, u32 rank, const Quad *item) {
                const u32 holders = ballot(rank < WARP_LANES);
                EXPECT(count == count_bits(holders) && (rank == WARP_LANES || rank == rank_among(holders)));
                if (rank < WARP_LANES)
                    rig.count_seen(read_item(item));
                return !rig.deadline.expired();
            });
            EXPECT(drained == least(EACH * RIG_LANES, rig.args.pool.capacity));
        }
        reconverge();
        rig.task.sync();
    }
}

} // namespace swg::queue_tests
