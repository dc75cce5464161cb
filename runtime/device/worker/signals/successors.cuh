// How a worker releases the successors of nodes that have ended, in a run that goes by counters.
#pragma once

#include "runtime/device/worker/worker_task.cuh"

namespace swg::detail {

// The whole warp, each lane with a node or none. The lanes share all their edges evenly.
SWG_DEVICE void release_successors(const TaskContext &context, bool has_node, u32 node) {
    const swg_graph_launch &graph = context.launch.graph;
    const u32 first = graph.nodes[node].first_successor;
    const u32 count = has_node ? graph.nodes[node + 1].first_successor - first : 0;
    u32 end = count; // of its edges among the warp's
    SWG_UNROLL
    for (u32 distance = 1; distance < WARP_LANES; distance *= 2) {
        const u32 below = shuffle(end, lane_index() - distance);
        end += lane_index() >= distance ? below : 0;
    }
    const u32 total = shuffle(end, WARP_LANES - 1);
    release_fence();
    SWG_NO_UNROLL
    for (u32 round = 0; round < total; round += WARP_LANES) {
        const u32 i = round + lane_index();
        u32 owner = 0;
        SWG_UNROLL
        for (u32 step = WARP_LANES / 2; step != 0; step /= 2)
            owner += shuffle(end, owner + step - 1) <= i ? step : 0;
        const u32 edge = shuffle(first + count - end, owner) + i;
        if (i < total)
            arrive_by_edge<true>(graph, edge, [&](auto tag, auto store) {
                stage_with<typename decltype(tag)::Type, false>(context, store);
            });
        reconverge();
    }
}

} // namespace swg::detail
