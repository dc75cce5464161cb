// Equal tasks that note when they ran. They are as wide as a block, so one block is one worker.
#include <swingle/procedure.cuh>

#include "tests/device/order.h"

template <uint32_t WEIGHT>
struct Noted : swg::Procedure {
    static constexpr uint32_t width = 64;
    static constexpr uint32_t weight = WEIGHT;
    using Payload = order_task;
    using Args = order_args;

    static __device__ uint32_t priority(const Payload &payload) { return payload.priority; }

    static __device__ Payload at(const Payload &base, uint64_t /*index*/) { return base; }

    static __device__ void run(swg::Task<Noted> &task, const Payload &payload) {
        constexpr uint32_t TASK_NS = 8000;
        if (task.rank != 0)
            return;
        order_log &log = *task.args.log;
        log.entries[swg::fetch_add(&log.length, 1U) % ORDER_MOST_TASKS] = {WEIGHT, payload.priority};
        for (uint32_t i = 0; i < payload.children; i++) {
            const Payload child = {i * 37 % payload.children * payload.spacing, 0, 0};
            if (i % 2 == 0)
                task.template spawn<Noted<3>>(child);
            else
                task.template spawn<Noted<1>>(child);
        }
        swg::nap(TASK_NS);
    }
};
