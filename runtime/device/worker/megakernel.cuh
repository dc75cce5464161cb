// The resident kernel: prepares shared memory, starts a loop in each worker, and reports.
#pragma once

#include "runtime/device/core/epilogue.cuh"
#include "runtime/device/worker/placement.cuh"
#include "runtime/device/worker/snapshot.cuh"
#include "runtime/device/worker/teams.cuh"

namespace swg {

constexpr u32 POLICY_QUADS = divide_up(ThisPolicy::bytes_per_block, sizeof(Quad));

// The block's first warp.
SWG_DEVICE void start_block(const swg_launch &launch) {
    const u32 number = detail::draw_block_number(launch);
    const u32 workers = least(divide_up(launch.workers - number, block_count()), BLOCK_WORKERS);
    in_first_lane([&] {
        BlockMemory &block = block_memory();
        Watchdog{launch}.start();
        block.room = {};
        memset(block.loans, 0, sizeof block.loans);
        block.number = number;
        block.unreported = ALL_LANES >> (WARP_LANES - BLOCK_WARPS);
        block.present = ALL_LANES >> (WARP_LANES - workers);
    });
}

// The whole warp. `counts` is null in a warp that is no worker.
SWG_DEVICE void report_and_leave(const swg_launch &launch, const WorkerMemory *counts,
                                 const ThisProgram::Totals &totals) {
    const Report report = Report::copy(launch, block_index());
    if (counts != nullptr)
        report.merge_counts(*counts);
    Procedures::for_each([&](auto tag) { report.merge_totals<typename decltype(tag)::Type>(totals); });
    reconverge();
    const u32 own_bit = 1U << thread_index() / WARP_LANES;
    // Pairs with itself: the block's last warp comes after all that the others did.
    if (once_per_warp([&] { return shared_fetch_and_acq_rel(&block_memory().unreported, ~own_bit); }) != own_bit ||
        !detail::block_leaves_last(launch))
        return;
    if (launch.snapshot == nullptr)
        detail::forget_shared_pages(launch);
    detail::run_epilogue(launch);
}

SWG_DEVICE void run_kernel(const swg_launch &launch) {
    const u32 warp = warp_index();
    WorkerMemory &own = worker_memory(launch, TEAMS == Teams::FIXED ? 0 : warp);
    if (warp < BLOCK_WORKERS)
        for (u32 i = lane_index(); i < sizeof own / sizeof(Quad); i += WARP_LANES)
            memset(reinterpret_cast<Quad *>(&own) + i, 0, sizeof(Quad));
    if (warp == 0)
        start_block(launch);
    sync_barrier<0, BLOCK_THREADS>();

    const u32 index = worker_index(launch, shuffle(block_memory().number, 0), warp);
    const bool is_worker = TEAMS == Teams::NONE ? index < launch.workers : warp < BLOCK_WORKERS;
    const Snapshot snapshot{launch, own};
    if (is_worker && launch.resumes != 0)
        snapshot.restore();
    if constexpr (POLICY_QUADS != 0) {
        snapshot.start_policy_part(POLICY_QUADS);
        sync_barrier<0, BLOCK_THREADS>();
    }

    ThisProgram::Totals totals;
    WorkerLoop loop{{launch, own, index, warp, (launch.seed + index) * 0x9e3779b1U,
                     TEAMS == Teams::MEETING && ThisPolicy::keeps_teams},
                    totals};
    if (is_worker || TEAMS == Teams::FIXED)
        loop.worker.activity().start(index);
    if (is_worker)
        loop.enter();
    loop.last_watch = shuffle(cycles(), 0);

    if constexpr (TEAMS != Teams::NONE)
        detail::work_in_teams(loop);
    else if (any(is_worker))
        loop.work();

    if (is_worker)
        loop.leave();
    if (is_worker && launch.snapshot != nullptr)
        snapshot.save(POLICY_QUADS);
    if (is_worker)
        detail::forget_own_pages(launch, index);
    report_and_leave(launch, is_worker ? &own : nullptr, totals);
}

constexpr swg_layout describe_kernel() {
    swg_layout layout = describe_program();
    layout.block_shared_bytes += POLICY_QUADS * u32{sizeof(Quad)};
    layout.policy_bytes_per_worker = ThisPolicy::bytes_per_worker;
    layout.starts_early = detail::STARTS_EARLY;
    for (u32 queue = 0; queue < PROCEDURES; queue++) {
        layout.queues[queue].policy_rings = ThisPolicy::rings(queue);
        layout.queues[queue].has_shelves = detail::DEFERS && (detail::RANKED_QUEUES >> queue & 1) != 0;
    }
    return layout;
}

} // namespace swg

#include "runtime/device/core/entry.cuh"
