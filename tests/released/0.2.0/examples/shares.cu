// Two procedures of weights 3 and 1, whose tasks spawn themselves again until a deadline. The answer is the time that
// each got: `share` divides it by the weights, and the other policies as it happens to fall.
//
//     swingle run --plugin examples/shares.cu --policy share,steal,fifo
#include <swingle/plugin.cuh>

SWG_WORKLOAD("shares", "the time that two procedures of weights 3 and 1 get", Spinner<3>, Spinner<1>, policy = "share");

struct Inputs {
    SWG_PARAM(uint32_t, chains, 16Ki, "tasks of each procedure at a time", cpu = 32, min = 1, max = 1Mi);
    SWG_PARAM(uint32_t, ms, 20, "milliseconds from the first task to the deadline", cpu = 100, max = 10000);
    SWG_PARAM(uint32_t, cycles, 100k, "that a task takes", cpu = 1000, max = 1M);

    SWG_BUFFER(uint32_t, deadline_us, 1);
};

template <uint32_t Weight>
struct Spinner : swg::Procedure {
    static constexpr uint32_t width = 32;
    static constexpr uint32_t weight = Weight;
    using Args = Inputs;
    struct Payload {
        uint32_t deadline_us; // 0 in a chain's first task
    };
    struct Totals {
        swg::Sum<uint64_t> cycles;
        swg::Sum<uint64_t> chains_ended;
    };

    // The first task of all sets the deadline. It is odd, and so never 0.
    static __device__ uint32_t agree_on_deadline(const Inputs &in, uint32_t now_us) {
        const uint32_t mine = (now_us + 1000 * in.ms) | 1;
        const uint32_t earlier = swg::compare_exchange(in.deadline_us, 0, mine);
        return earlier != 0 ? earlier : mine;
    }

    static __device__ void run(swg::Task<Spinner> &task, const Payload &payload) {
        if (task.rank != 0)
            return;
        const auto now_us = static_cast<uint32_t>(swg::wall_nanoseconds() / 1000);
        const uint32_t deadline_us = payload.deadline_us ? payload.deadline_us : agree_on_deadline(task.args, now_us);
        if (static_cast<int32_t>(deadline_us - now_us) <= 0) {
            task.totals.chains_ended.add(1);
            return;
        }
        uint32_t spent = 0;
        for (const uint32_t began = swg::cycles(); spent < task.args.cycles;)
            spent = swg::cycles() - began;
        task.totals.cycles.add(spent);
        task.template spawn<Spinner>({deadline_us});
    }
};

__device__ void start(swg::Start &start, const Inputs &in) {
    for (uint32_t chain = 0; chain < in.chains; chain++) {
        start.push<Spinner<3>>({});
        start.push<Spinner<1>>({});
    }
}

__device__ void check(swg::Check &check, const Inputs &in) {
    const auto heavy = check.totals<Spinner<3>>();
    const auto light = check.totals<Spinner<1>>();
    check.expect("chains", heavy.chains_ended + light.chains_ended, 2 * in.chains);
    check.report("cycles_of_3", heavy.cycles);
    check.report("cycles_of_1", light.cycles);
    check.report("ratio", static_cast<double>(heavy.cycles) / light.cycles);
}
