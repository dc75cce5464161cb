// The nodes of a graph are handed out in a planned order, before they are ready; all other tasks are left to steal.
//
// A node that starts early does its first loads while its predecessors still run, and no hand-over lies between them.
// But polling is not free, so where the graph is narrow only a few workers take part.
#pragma once

#include "schedulers/steal.cuh"

namespace swg {

struct Plan : BasicSteal<true> {
    SWG_TUNABLE(lookahead, 3, 1, 65536, "workers that claim nodes, for each that the graph can keep busy");
    SWG_TUNABLE(least_crew, 2, 1, 64, "workers that claim nodes however narrow the graph is, for each multiprocessor");

    static constexpr bool starts_nodes_early = true;

    SWG_DEVICE Turn take(Worker &worker) {
        if (is_dry(worker) && is_in_crew(worker)) {
            flush(worker);
            if (is_dry(worker))
                return {Worker::FRONT};
        }
        return BasicSteal::take(worker);
    }

private:
    static SWG_DEVICE bool is_dry(const Worker &worker) { return worker.deques(TASK_QUEUES | RANGE_QUEUES) == 0; }

    // A wide team polls with one warp, so all teams can afford to.
    static SWG_DEVICE bool is_in_crew(const Worker &worker) {
        return worker.may_claim_nodes() &&
               (TEAMS != Teams::NONE || worker.index < least_crew * worker.multiprocessors() ||
                worker.index / lookahead < worker.front_width());
    }
};

// With no graph it is steal, at its full speed.
template <bool HAS_GRAPH>
struct PlanOrSteal : Plan {};
template <>
struct PlanOrSteal<false> : BasicSteal<true> {};

} // namespace swg

SWG_POLICY(swg::PlanOrSteal<swg::ThisProgram::runs_graphs>);
