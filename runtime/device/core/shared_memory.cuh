// The map of a block's shared memory: a BlockMemory, then for each worker a WorkerMemory, its activity if that is
// counted, and its deques' slots, then the policy's part. The host sizes the slots from what the rest leaves.
#pragma once

#include "queue/deque.cuh"
#include "queue/overflow.cuh"
#include "queue/stash.cuh"
#include "runtime/device/core/program.cuh"

namespace swg {

constexpr u32 WARP_SCRATCH_BYTES = round_up(ThisProgram::warp_scratch, sizeof(Quad));

constexpr u32 POST_QUADS = TEAMS == Teams::FIXED     ? WARP_LANES
                           : TEAMS == Teams::MEETING ? ThisProgram::payload_quads
                                                     : 1;

// The wide tasks that a team is about to run.
struct Post {
    u32 queue;
    u32 count; // Teams::FIXED; a meeting is for one task
    u32 first_warp;
    u32 taken;   // Teams::MEETING: a poster holds the post
    u32 missing; // Teams::MEETING: a bit for each warp of the team that has yet to join
    Quad payloads[POST_QUADS];
};

struct BlockMemory {
    unsigned char scratch[greatest<u32>(BLOCK_WARPS * WARP_SCRATCH_BYTES, sizeof(Quad))];
    Quad exchange[BLOCK_WARPS]; // for the team operations of wide tasks
    Post post;
    u64 started_ns;
    u32 present; // a bit for each worker that has not left
};

struct QueueTimes {
    u64 busy_ns;
    u64 end_ns;
};

struct alignas(Quad) WorkerMemory {
    DequeCounts deques[DEQUES];
    u64 tasks_run[QUEUES];
    u64 growth[QUEUES];
    u64 handovers;
    u64 turn_start_ns;
    QueueTimes times[PROFILED ? QUEUES : 1];
    u32 high_water[QUEUES];
    u32 initial_passed[QUEUES];
    u32 waiting[QUEUES];
    OverflowChains overflow[DEQUES];
    Stash<HAS_JOINS ? SWG_STASHED_JOINS : 1> joins;
};

constexpr u32 WORKER_BYTES = sizeof(WorkerMemory) + (COUNTED ? round_up(sizeof(swg_worker_activity), sizeof(Quad)) : 0);

SWG_DEVICE BlockMemory &block_memory() { return *reinterpret_cast<BlockMemory *>(shared_memory()); }

SWG_DEVICE WorkerMemory &worker_memory(const swg_launch &launch, u32 worker_in_block) {
    const u32 offset = u32{sizeof(BlockMemory)} + worker_in_block * launch.worker_shared_bytes;
    return *reinterpret_cast<WorkerMemory *>(shared_memory() + offset);
}

SWG_DEVICE Deque deque_at(const swg_launch &launch, WorkerMemory &memory, u32 queue) {
    const swg_queue_launch &sizes = launch.queues[queue];
    auto *slots = reinterpret_cast<Quad *>(reinterpret_cast<unsigned char *>(&memory) + sizes.deque_offset);
    return {&memory.deques[queue], slots, sizes.deque_capacity, quads_at(queue)};
}

SWG_DEVICE Overflow overflow_at(const swg_launch &launch, WorkerMemory &memory, u32 queue) {
    return {{launch.queues[queue].overflow, quads_at(queue)}, &memory.overflow[queue]};
}

// Through a shuffle, which tells the compiler that it is the same in every lane.
SWG_DEVICE u32 warp_index() { return shuffle(thread_index() / WARP_LANES, 0); }

} // namespace swg
