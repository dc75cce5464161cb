// A first procedure: every task is a node of a binary tree, and spawns its two children.
//
//     swingle bench --plugin examples/first.cu depth=8,12
#include <swingle/plugin.cuh>

SWG_WORKLOAD("first", "counts the leaves of a binary tree", Node, unit = "nodes");

struct Inputs {
    SWG_PARAM(uint32_t, depth, 24, "levels below the root", cpu = 10, max = 40);
};

struct Node : swg::Procedure {
    struct Payload {
        uint32_t levels_below;
    };
    struct Totals {
        swg::Sum<uint64_t> leaves;
    };

    static __device__ void run(swg::Task<Node> &task, const Payload &node) {
        if (node.levels_below == 0) {
            task.totals.leaves.add(1);
        } else {
            task.spawn<Node>({node.levels_below - 1});
            task.spawn<Node>({node.levels_below - 1});
        }
    }
};

__device__ void start(swg::Start &start, const Inputs &in) { start.push<Node>({in.depth}); }

__device__ void check(swg::Check &check, const Inputs &in) {
    check.expect("leaves", check.totals<Node>().leaves, uint64_t{1} << in.depth);
}
