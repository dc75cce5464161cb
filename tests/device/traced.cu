// A tree whose levels take turns between two widths. A payload of 4 words fills its quad, and one of 3 does not.
#include <swingle/procedure.cuh>

#include "tests/device/traced.h"

template <uint32_t WIDTH, uint32_t NEXT_WIDTH, uint32_t WORDS>
struct Node : swg::Procedure {
    static constexpr uint32_t width = WIDTH;
    struct Payload {
        traced_node node;
        uint32_t depth_copies[WORDS - 2];
    };
    using Args = traced_args;

    static __device__ Payload at(const Payload &base, uint64_t /*index*/) { return base; }

    static __device__ void run(swg::Task<Node> &task, const Payload &payload) {
        using Next = Node<NEXT_WIDTH, WIDTH, WORDS>;
        const traced_node node = payload.node;
        if (task.rank != 0)
            return;
        if (payload.depth_copies[WORDS - 3] != node.depth || (node.depth == 0 && task.args.fails != 0))
            return task.fail(1);
        if (task.args.places != nullptr)
            task.args.places[node.depth] = swg::multiprocessor_index();
        typename Next::Payload child{{node.depth - 1, node.fan}, {}};
        child.depth_copies[WORDS - 3] = node.depth - 1;
        task.template spawn_range<Next>(child, node.depth != 0 ? node.fan : 0);
        const uint64_t spawned = swg::wall_nanoseconds();
        while (swg::wall_nanoseconds() - spawned < task.args.linger_ns)
            continue;
    }
};
