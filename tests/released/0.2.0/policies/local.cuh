// A queue in shared memory for each block, which spills to the global one, as in Whippletree.
//
// Most tasks never leave their block. Other blocks get work only from spills, so a small queue spreads tasks well and
// a large one saves global atomics.
#pragma once

#include <swingle/policy.cuh>

#include "queue/block_queue.cuh"

namespace swg {

struct Local : Policy {
    SWG_TUNABLE(batches, 2, 1, 64, "what a block's queue holds, for each of its workers");

    // Large payloads get fewer slots, so that the deques keep their room.
    static constexpr u32 MOST_QUADS = 2048 / PROCEDURES;
    static SWG_DEVICE constexpr u32 capacity(u32 queue) {
        return least(batches * BLOCK_WORKERS * Worker::batch(queue), MOST_QUADS / Worker::quads(queue));
    }
    static constexpr u32 QUEUE_QUADS = 1 + least(batches * BLOCK_WORKERS * ThisProgram::batch_quads, MOST_QUADS);
    static constexpr u32 bytes_per_block = PROCEDURES * QUEUE_QUADS * sizeof(Quad);

    static SWG_DEVICE void put(Worker &worker, u32 queue, u32 count) {
        const u32 left = count - near(worker, queue).put(worker.deque(queue), count);
        if (left != 0)
            worker.spill(queue, worker.deque(queue).size() - left, left);
    }

    // Later procedures first: they tend to consume what the earlier ones produce.
    static SWG_DEVICE Turn take(Worker &worker) {
        if (const u32 held = worker.deques())
            return {highest_bit(held)};
        if (const u32 nearby = ballot(lane_index() < PROCEDURES && near(worker, lane_index()).has_tasks())) {
            const u32 queue = highest_bit(nearby);
            if (near(worker, queue).take(worker.deque(queue), Worker::batch(queue)) != 0)
                return {queue};
        }
        const u32 waiting = worker.backlogs();
        return waiting != 0 && worker.refill(highest_bit(waiting), true) != 0 ? Turn{highest_bit(waiting)} : Turn{};
    }

private:
    static SWG_DEVICE BlockQueue near(const Worker &worker, u32 queue) {
        Quad *memory = static_cast<Quad *>(worker.block_memory()) + folded(queue) * QUEUE_QUADS;
        return {reinterpret_cast<BlockQueueState *>(memory), memory + 1, capacity(queue)};
    }
};

} // namespace swg

SWG_POLICY(swg::Local);
