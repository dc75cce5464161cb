// Weighted shares of the workers' time between the procedures that have tasks.
//
// Stride scheduling in each worker, over fifo's global queues: a procedure's account grows by the time that its tasks
// took, divided by its weight, and the lowest account goes next. Tasks are never cut short, so the shares hold over
// stretches that are long beside a task.
#pragma once

#include "schedulers/fifo.cuh"

namespace swg {

struct Share : Fifo {
    SWG_TUNABLE(favoured, 0, 0, 16, "a procedure, counted from 1, whose own weight is replaced; 0 for none");
    SWG_TUNABLE(weight, 3, 1, 1000, "the favoured procedure's weight");
    SWG_TUNABLE(quantum, 32768, 1, 65536, "cycles that a worker stays with one procedure");

    static_assert(favoured <= PROCEDURES, SWG_BRIEFLY "share.favoured names no procedure of this program");

    static constexpr bool unfolds_early = true; // or a procedure fed by ranges would get no share

    u64 account = 0; // lane q keeps that of queue q
    u32 running = NO_QUEUE;
    u32 started = 0;

    // Stops the clock, since queuing the spawns takes longer in a busier queue.
    SWG_DEVICE void put(Worker &worker, u32 queue, u32 count) {
        charge(shuffle(cycles(), 0));
        Fifo::put(worker, queue, count);
    }

    SWG_DEVICE Turn take(Worker &worker) {
        charge(worker.now);
        const u32 held = worker.deques();
        const u32 waiting = held == TASK_QUEUES ? held : held | worker.backlogs(TASK_QUEUES & ~held);
        if (waiting == 0)
            return {};
        const u32 queue = lowest_account(waiting);
        // A procedure saves nothing up while it has no tasks.
        account = greatest(account, shuffle(account, queue));
        if ((held >> queue & 1) == 0 && worker.refill(queue) == 0)
            return held != 0 ? begin(lowest_account(held)) : Turn{};
        return begin(queue);
    }

    // Time in a neighbour's team is on the neighbour's account.
    SWG_DEVICE void flush(Worker &worker) { charge(worker.now); }

private:
    SWG_DEVICE Turn begin(u32 queue) {
        running = queue;
        started = shuffle(cycles(), 0);
        return {queue, 0, quantum};
    }

    SWG_DEVICE void charge(u32 now) {
        constexpr u32 FINENESS = 1U << 16;
        SWG_UNROLL
        for (u32 queue = 0; queue < PROCEDURES; queue++)
            if (running == queue && lane_index() == queue)
                account += u64{now - started} *
                           (Worker::warps(queue) * FINENESS / (queue + 1 == favoured ? weight : Worker::weight(queue)));
        running = NO_QUEUE;
    }

    SWG_DEVICE u32 lowest_account(u32 queues) const {
        u32 best = lowest_bit(queues);
        SWG_UNROLL
        for (u32 queue = 1; queue < PROCEDURES; queue++)
            if ((queues >> queue & 1) != 0 && shuffle(account, queue) < shuffle(account, best))
                best = queue;
        return best;
    }
};

// With one procedure there is nothing to share.
template <u32 SHARERS>
struct ShareOrFifo : Share {};
template <>
struct ShareOrFifo<1> : Fifo {};

} // namespace swg

SWG_POLICY(swg::ShareOrFifo<swg::PROCEDURES>);
