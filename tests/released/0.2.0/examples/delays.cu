// Delay loads of four widths in one kernel, each with its own number of live registers: the case that Whippletree was
// made for. The kernel has the registers of the hungriest.
//
//     swingle bench --plugin examples/delays.cu block_registers=16,64,128
#include <swingle/plugin.cuh>

SWG_WORKLOAD("delays", "FMA tasks of widths 1, 32, 128 and 256", Thread, Warp, Group, Block, unit = "FLOP");
SWG_CONSTANT(uint32_t, block_registers, 32, "floats that the widest tasks keep live", min = 1, max = 128);

constexpr uint32_t ROUND = 128; // FMAs

struct Inputs {
    SWG_PARAM(uint32_t, batches, 32Ki, "of 256 threads' worth of tasks, for each width", cpu = 3, max = 16Mi);
    SWG_PARAM(uint32_t, rounds, 16, "of 128 FMAs, in each thread", cpu = 1);
};

template <class Self, uint32_t Width, uint32_t Registers>
struct Delay : swg::Procedure {
    static constexpr uint32_t width = Width;
    using Args = Inputs;
    struct Payload {
        float start;
    };
    struct Totals {
        swg::Sum<uint64_t> converged;
    };

    static __device__ Payload at(const Payload & /*base*/, uint64_t i) {
        return {static_cast<float>(i % 64 + 1) / 256};
    }

    // x - x * x falls toward 0 from any start in (0, 1).
    static __device__ void run(swg::Task<Self> &task, const Payload &payload) {
        float values[Registers];
        for (uint32_t i = 0; i < Registers; i++)
            values[i] = payload.start + static_cast<float>(i) / 256;
        SWG_NO_UNROLL
        for (uint32_t round = 0; round < task.args.rounds; round++) {
            SWG_UNROLL
            for (uint32_t i = 0; i < ROUND; i++)
                values[i % Registers] = fmaf(-values[i % Registers], values[i % Registers], values[i % Registers]);
        }
        float total = 0;
        for (const float value : values)
            total += value;
        task.totals.converged.add(total > 0 && total < Registers ? 1 : 0);
    }

    static __device__ void push(swg::Start &start, const Inputs &in) {
        start.push_range<Self>({}, uint64_t{in.batches} * 256 / Width);
    }
};

struct Thread : Delay<Thread, 1, 4> {};
struct Warp : Delay<Warp, 32, 8> {};
struct Group : Delay<Group, 128, 16> {};
struct Block : Delay<Block, 256, block_registers> {};

__device__ void start(swg::Start &start, const Inputs &in) {
    Thread::push(start, in);
    Warp::push(start, in);
    Group::push(start, in);
    Block::push(start, in);
}

__device__ void check(swg::Check &check, const Inputs &in) {
    const uint64_t threads = check.totals<Thread>().converged + check.totals<Warp>().converged +
                             check.totals<Group>().converged + check.totals<Block>().converged;
    check.expect("threads", threads, uint64_t{in.batches} * 4 * 256);
    check.work(2.0 * ROUND * in.rounds * static_cast<double>(threads));
}
