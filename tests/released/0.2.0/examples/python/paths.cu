// Shortest paths from one vertex to all others, in a graph where `degree` edges leave each.
#include <swingle/procedure.cuh>

struct Visit : swg::Procedure {
    struct Args {
        const int32_t *targets; // [vertices][degree]
        const int32_t *lengths; // [vertices][degree], not negative
        uint32_t *distances;    // [vertices], all bits set at first
        uint32_t degree;
    };
    struct Payload {
        uint32_t vertex, distance;
    };

    // Any order gives the right answer. Nearest first gives it with the least work.
    static __device__ uint32_t priority(const Payload &visit) { return visit.distance / 8; }

    static __device__ void run(swg::Task<Visit> &task, const Payload &visit) {
        const Args &graph = task.args;
        if (swg::fetch_min(&graph.distances[visit.vertex], visit.distance) < visit.distance)
            return; // a shorter path has been found since, and has its own task
        for (uint32_t i = 0; i < graph.degree; i++) {
            const uint64_t edge = uint64_t{visit.vertex} * graph.degree + i;
            const uint32_t target = graph.targets[edge];
            const uint32_t distance = visit.distance + graph.lengths[edge];
            if (distance < swg::fetch_min(&graph.distances[target], distance))
                task.spawn<Visit>({target, distance});
        }
    }
};
