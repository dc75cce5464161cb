#pragma once

#include "queue/initial_tasks.cuh"
#include "tests/queue/rig.cuh"

namespace swg::queue_tests {

// All warps take shares until none may remain.
SWG_DEVICE void share_initial_tasks(const Rig &rig, bool fixed) {
    const swg_initial_storage &storage = rig.args.initial;
    const u32 workers = rig.args.blocks * RIG_WARPS;
    const InitialTasks tasks{storage, rig.args.cursors, &rig.task.scratch.state.initial_passed[rig.warp], workers};
    for (u32 round = 0; tasks.may_remain() && !rig.deadline.expired(); round++) {
        const u32 count = fixed ? tasks.take_fixed(rig.deque, rig.worker) : tasks.take(rig.deque, rig.worker);
        if (count != 0) {
            const u32 first = read_item(rig.deque.slot(count - 1));
            EXPECT(first % storage.share == 0 && count == least(storage.share, storage.count - first));
            if (fixed || round == 0)
                EXPECT(first == (round * workers + rig.worker) * storage.share);
            EXPECT(rig.has_oldest_on_top(first, count));
        }
        rig.empty_deque();
    }
    EXPECT(!tasks.may_remain());
}

} // namespace swg::queue_tests
