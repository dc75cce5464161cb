// All that a policy must carry, at any two widths: ranges, priorities, weights, counters and joins.
//
// Each root of a range forks a sum, and spawns a range of leaves. Those arrive in pairs at counters, whose successors
// fulfil the sum's promises.
#include <swingle/plugin.cuh>

SWG_WORKLOAD("features", "ranges, priorities, weights, counters and joins", Root, Leaf, Pair, Total);

SWG_CONSTANT(uint32_t, outer, 1, "the width of roots and sums", min = 1, max = 1024);
SWG_CONSTANT(uint32_t, inner, 4, "the width of leaves and pairs", min = 1, max = 1024);

constexpr uint32_t PAIRS = 4;

struct Inputs {
    SWG_PARAM(uint32_t, roots, 4096, "tasks in the first range", cpu = 24, min = 1, max = 1Mi);
    SWG_BUFFER(uint32_t, values, roots * PAIRS * 2);
    SWG_BUFFER(swg::Counter, counters, roots * PAIRS);
};

struct Total : swg::Procedure {
    static constexpr uint32_t width = outer;
    static constexpr bool continuation = true;
    struct Payload {
        uint64_t terms[PAIRS];
    };
    struct Totals {
        swg::Sum<uint64_t> sum;
    };

    static __device__ void run(swg::Task<Total> &task, const Payload &total) {
        for (const uint64_t term : total.terms)
            task.totals.sum.add(task.rank == width - 1 ? term : 0);
    }
};

struct Pair : swg::Procedure {
    static constexpr uint32_t width = inner;
    static constexpr bool dependent = true;
    static constexpr uint32_t weight = 3;
    using Args = Inputs;
    struct Payload {
        swg::Promise<uint64_t> term;
        uint32_t index;
    };

    static __device__ void run(swg::Task<Pair> &task, const Payload &pair) {
        if (task.rank == 0)
            task.fulfil(pair.term, uint64_t{task.args.values[2 * pair.index]} + task.args.values[2 * pair.index + 1]);
    }
};

struct Leaf : swg::Procedure {
    static constexpr uint32_t width = inner;
    using Args = Inputs;
    struct Payload {
        swg::Promise<uint64_t> term;
        uint32_t index;
    };

    static __device__ Payload at(const Payload &base, uint64_t i) { return {base.term, base.index + uint32_t(i)}; }
    static __device__ uint32_t priority(const Payload &leaf) { return leaf.index % 5; }

    static __device__ void run(swg::Task<Leaf> &task, const Payload &leaf) {
        if (task.rank == width - 1)
            task.args.values[leaf.index] = leaf.index + 1;
        if (task.rank == 0)
            task.arrive<Pair>(task.args.counters[leaf.index / 2], 2, {leaf.term, leaf.index / 2}, leaf.index % 2 == 0);
    }
};

struct Root : swg::Procedure {
    static constexpr uint32_t width = outer;
    struct Payload {
        uint32_t index;
    };

    static __device__ Payload at(const Payload & /*base*/, uint64_t i) { return {uint32_t(i)}; }

    static __device__ void run(swg::Task<Root> &task, const Payload &root) {
        if (task.rank != 0)
            return;
        const swg::Join<Total> total = task.fork<Total>({}, PAIRS);
        for (uint32_t i = 0; i < PAIRS; i++)
            task.spawn_range<Leaf>({total.promise(&Total::Payload::terms, i), 2 * (root.index * PAIRS + i)}, 2);
    }
};

__device__ void start(swg::Start &start, const Inputs &in) { start.push_range<Root>({}, in.roots); }

__device__ void check(swg::Check &check, const Inputs &in) {
    const uint64_t leaves = uint64_t{in.roots} * PAIRS * 2;
    check.expect("leaves", check.tasks<Leaf>(), leaves);
    check.expect("sum", check.totals<Total>().sum, leaves * (leaves + 1) / 2);
}
