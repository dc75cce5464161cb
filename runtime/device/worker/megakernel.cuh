// The resident kernel: starts a worker loop in each worker, and brings warps together for wide tasks.
#pragma once

#include "runtime/device/core/report.cuh"
#include "runtime/device/worker/snapshot.cuh"
#include "runtime/device/worker/worker_loop.cuh"

namespace swg {

// Teams::FIXED, the first warp: ends the turn on `queue` if it is over, and posts the next tasks. Their number grows
// as a turn goes on, so short tasks share their barriers, while a long one ends the turn before it can take
// others with it.
SWG_DEVICE u32 post_for_block(WorkerLoop &loop, u32 queue) {
    if (queue == NO_QUEUE || !(loop.turn.goes_on(loop.worker, queue, 0) || loop.signals_renew_turn())) {
        if (queue != NO_QUEUE) {
            loop.count_turn();
            loop.settle();
        }
        queue = loop.work();
    }
    Post &post = block_memory().post;
    u32 count = 0;
    if (queue != NO_QUEUE) {
        const Deque deque = loop.worker.deque(queue);
        count = least(least(loop.turn.size, 3 * loop.turn.tasks + 1), POST_QUADS / deque.quads);
        if (lane_index() < count * deque.quads)
            post.payloads[lane_index()] = deque.slot(loop.turn.size - count)[lane_index()];
        loop.turn.pop(deque, count);
    }
    if (lane_index() == 0) {
        post.queue = queue;
        post.count = count;
    }
    return queue;
}

// Teams::FIXED. The first warp needs no meeting to know that the others will come.
SWG_DEVICE void work_as_block(WorkerLoop &loop) {
    const Post &post = block_memory().post;
    const TaskContext context{loop.worker.launch, &loop.worker.own, 0};
    for (u32 queue = NO_QUEUE;;) {
        if (loop.warp == 0)
            queue = post_for_block(loop, queue);
        sync_barrier<0, BLOCK_THREADS>();
        if (post.count == 0)
            return;
        Procedures::visit(post.queue, [&](auto tag) {
            using P = typename decltype(tag)::Type;
            SWG_NO_UNROLL
            for (u32 i = post.count; i-- > 0;) {
                loop.worker.activity().begin_tasks<P>(post.payloads + i * quads_of<P>, 1);
                run_task<P>(context, loop.totals, load_payload<P>(post.payloads + i * quads_of<P>));
                if (bytes_of<typename P::Scratch> != 0 && i != 0)
                    sync_team<P::width>(context);
            }
        });
        sync_barrier<0, BLOCK_THREADS>(); // after which all that the team wrote may be published
        loop.worker.activity().switch_to(SWG_DOING_SCHEDULING);
    }
}

// Teams::MEETING, every warp of a team that is whole.
SWG_DEVICE void run_posted_task(WorkerLoop &loop, bool is_poster) {
    const Post &post = block_memory().post;
    const TaskContext context{loop.worker.launch, &loop.worker.own, post.first_warp};
    Procedures::visit(post.queue, [&](auto tag) {
        using P = typename decltype(tag)::Type;
        if constexpr (is_wide<P>) {
            const auto payload = load_payload<P>(post.payloads);
            sync_team<P::width>(context);
            loop.worker.activity().begin_in_team<P>(post.payloads, is_poster);
            if (is_poster)
                Meeting::clear();
            run_task<P>(context, loop.totals, payload);
            sync_team<P::width>(context); // after which all that the team wrote may be published
            loop.worker.activity().switch_to(SWG_DOING_SCHEDULING);
            if constexpr (TRACED) // or a member's spawn could start before the poster has noted the end
                sync_team<P::width>(context);
        }
    });
}

// Teams::MEETING. A poster keeps its task until the team is whole, so nothing is lost if it never is.
SWG_DEVICE void work_and_meet(WorkerLoop &loop) {
    const Meeting meeting{loop.warp};
    for (;;) {
        const u32 queue = loop.work();
        if (queue == NO_QUEUE)
            return;
        const bool posts = queue != WorkerLoop::CALLED;
        if (posts && !meeting.post(queue, loop.worker.deque(queue).slot(loop.turn.size - 1)))
            continue;
        loop.worker.activity().switch_to(SWG_DOING_GATHERING);
        if (!meeting.gather(loop.worker.watchdog()))
            return;
        if (posts) {
            loop.turn.begin(loop.worker, {queue}, 0); // anew, so that the wait for the team is not timed
            loop.turn.pop(loop.worker.deque(queue), 1);
        }
        loop.mark(block_memory().post.queue);
        run_posted_task(loop, posts);
        if (posts) {
            loop.worker.activity().end_turn(queue);
            loop.count_turn();
        }
        loop.signal();
        loop.settle(); // each member keeps what its own lanes spawned
    }
}

constexpr u32 POLICY_QUADS = divide_up(ThisPolicy::bytes_per_block, sizeof(Quad));

SWG_DEVICE void run_kernel(const swg_launch &launch) {
    const u32 warp = warp_index();
    const bool is_worker = warp < BLOCK_WORKERS;
    WorkerMemory &own = worker_memory(launch, TEAMS == Teams::FIXED ? 0 : warp);
    const Snapshot snapshot{launch, own};
    if (is_worker)
        for (u32 i = lane_index(); i < sizeof own / sizeof(Quad); i += WARP_LANES)
            memset(reinterpret_cast<Quad *>(&own) + i, 0, sizeof(Quad));
    if (is_worker && launch.resumes != 0)
        snapshot.restore();
    snapshot.start_policy_part(POLICY_QUADS);
    if (thread_index() == 0) {
        block_memory().post = {};
        block_memory().present = ALL_LANES >> (WARP_LANES - BLOCK_WORKERS);
        Watchdog{launch}.start();
    }
    sync_barrier<0, BLOCK_THREADS>();

    // Low indices get the first tasks. Wide tasks are best spread over blocks, and narrow ones over a block's warps.
    // Blocks count from the last: an H100 crowds its first ones on a few multiprocessors, and deals the rest round.
    const u32 block = block_count() - 1 - block_index();
    const u32 index = TEAMS == Teams::NONE ? block * BLOCK_WARPS + warp : warp * block_count() + block;
    ThisProgram::Totals totals;
    WorkerLoop loop{{launch, own, index, (launch.seed + index) * 0x9e3779b1U}, warp, totals};
    loop.worker.activity().start(index);
    loop.last_watch = shuffle(cycles(), 0);

    if constexpr (TEAMS == Teams::FIXED)
        work_as_block(loop);
    else if constexpr (TEAMS == Teams::MEETING)
        work_and_meet(loop);
    else
        loop.work();

    if (is_worker)
        loop.leave();
    if (is_worker && launch.snapshot != nullptr)
        snapshot.save(POLICY_QUADS);
    if (HAS_JOINS && is_worker)
        own.joins.give_back(join_records(launch));
    write_report(launch, is_worker ? &own : nullptr, totals);
}

constexpr swg_layout describe_kernel() {
    swg_layout layout = describe_program();
    layout.block_shared_bytes += POLICY_QUADS * u32{sizeof(Quad)};
    layout.policy_bytes_per_worker = ThisPolicy::bytes_per_worker;
    for (u32 queue = 0; queue < PROCEDURES; queue++)
        layout.queues[queue].policy_rings = ThisPolicy::rings(queue);
    return layout;
}

} // namespace swg

#include "runtime/device/core/entry.cuh"
