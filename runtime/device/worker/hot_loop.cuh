// The hot loop: a turn of tasks no wider than a warp. Unless it is counted, it needs no global memory.
#pragma once

#include "runtime/device/worker/turn.cuh"
#include "runtime/device/worker/worker_task.cuh"

namespace swg {

// The whole warp makes each call.
template <class P>
struct HotLoop {
    const Worker &worker;
    TurnProgress &turn;
    const u32 warp;

    SWG_DEVICE void run(ThisProgram::Totals &totals) const {
        for (Batch batch = pop({});;) {
            NextTask<P> next{};
            const TaskContext context{worker.launch, &worker.own, warp, &next};
            if (team() < batch.count)
                run_task<P>(context, totals, batch.payload);
            reconverge();
            worker.activity().switch_to(SWG_DOING_SCHEDULING);
            if constexpr (keeps_next<P>) // a shuffle, unlike a vote, vanishes if the procedure never spawns itself
                next.count = shuffle(next.count, 0);
            if (!turn.goes_on(worker, queue_of<P>, warp, next.count))
                return put_down(context, next);
            overwrite(batch, pop(next));
        }
    }

private:
    struct Batch {
        u32 count;
        typename P::Payload payload; // of this lane's team
    };

    static SWG_DEVICE u32 team() { return lane_index() / P::width; }

    SWG_DEVICE Batch pop(const NextTask<P> &next) const {
        const Deque deque = worker.deque(queue_of<P>);
        const u32 count = batch_of<P> == 1 ? 1 : least(turn.size, batch_of<P>);
        const Quad *slot = deque.slot(turn.size - count + least(team(), count - 1));
        const Batch batch{count, next.count == 0 ? load_payload<P>(slot) : shuffle(next.payload, 0)};
        turn.pop(deque, count);
        worker.activity().template begin_tasks<P>(slot, count);
        return batch;
    }

    // The turn is over, so the next task joins the deque after all.
    static SWG_DEVICE void put_down(const TaskContext &context, const NextTask<P> &next) {
        if (next.count == 0)
            return;
        sync_warp(); // lanes have read the deque's size
        if (lane_index() == 0)
            stage<P, true>(context, next.payload);
        reconverge();
    }
};

} // namespace swg
