// The fewest hops from one vertex to all others, in a graph where each has `degree` neighbours.
#include <swingle/procedure.cuh>

struct Visit : swg::Procedure {
    struct Args {
        const uint32_t *neighbours; // [vertices][degree]
        uint32_t *hops;             // [vertices]
        uint32_t degree;
    };
    struct Payload {
        uint32_t vertex, hops;
    };

    // Any order gives the right answer. Nearest first gives it with the least work.
    static __device__ uint32_t priority(const Payload &visit) { return visit.hops; }

    static __device__ void run(swg::Task<Visit> &task, const Payload &visit) {
        const Args &graph = task.args;
        if (swg::fetch_min(&graph.hops[visit.vertex], visit.hops) <= visit.hops)
            return;
        for (uint32_t i = 0; i < graph.degree; i++)
            task.spawn<Visit>({graph.neighbours[uint64_t{visit.vertex} * graph.degree + i], visit.hops + 1});
    }
};
