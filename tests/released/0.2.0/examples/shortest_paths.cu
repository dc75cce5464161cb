// Shortest paths in a graph from a file, or else in a random one. A task relaxes one vertex's arcs, and spawns a task
// for each neighbour that came closer. Any order gives the right distances, but a vertex that is visited too early must
// be visited again. Under `priority` the nearest go first, and there are far fewer relaxations.
//
//     swingle run --plugin examples/shortest_paths.cu --policy priority,fifo,steal
//     swingle run --plugin examples/shortest_paths.cu graph=roads.mtx distance=distance.npy --policy window
#include <swingle/plugin.cuh>

SWG_WORKLOAD("shortest-paths", "single-source shortest paths", Visit, unit = "edges", policy = "priority");

SWG_CONSTANT(uint32_t, step, 80, "distances that share one priority", min = 1);

// Floats that are not negative have the order of their bits, so an atomic minimum of words serves for them.
__device__ uint32_t bits_of(float distance) { return __builtin_bit_cast(uint32_t, distance); }
__device__ float unreached() { return __builtin_bit_cast(float, 0x7f800000); } // infinity

struct Tally {
    uint64_t reached;
    uint64_t explained;
    uint64_t arcs;
};

struct Inputs {
    SWG_CSR(graph, "the graph; an arc is as long as its weight's magnitude");
    SWG_PARAM(uint32_t, source, 0, "where the paths start, counting the vertices from 0");
    SWG_OUTPUT(float, distance, graph.vertices, "each vertex's distance, or infinity");

    SWG_BUFFER(uint32_t, is_explained, graph.vertices); // for the check
    SWG_BUFFER(Tally, tally, 1);                        // for the check

    __device__ uint32_t *distance_bits() const { return reinterpret_cast<uint32_t *>(distance); }
    __device__ float length(uint32_t arc) const { return fabsf(static_cast<float>(graph.weights[arc])); }
};

struct Visit : swg::Procedure {
    using Args = Inputs;
    struct Payload {
        uint32_t vertex;
        float distance;
    };
    struct Totals {
        swg::Sum<uint64_t> relaxations;
    };

    static __device__ uint32_t priority(const Payload &visit) {
        return static_cast<uint32_t>(swg::least(visit.distance * (1.0F / step), 4e9F));
    }

    static __device__ void run(swg::Task<Visit> &task, const Payload &visit) {
        const Inputs &in = task.args;
        const uint32_t first = in.graph.offsets[visit.vertex], end = in.graph.offsets[visit.vertex + 1];
        if (swg::load_relaxed(&in.distance_bits()[visit.vertex]) < bits_of(visit.distance))
            return; // a shorter path has been found since, and has its own task
        for (uint32_t arc = first; arc < end; arc++) {
            const uint32_t target = in.graph.targets[arc];
            const float distance = visit.distance + in.length(arc);
            if (bits_of(distance) < swg::fetch_min(&in.distance_bits()[target], bits_of(distance)))
                task.spawn<Visit>({target, distance});
        }
        task.totals.relaxations.add(end - first);
    }
};

__device__ void prepare(swg::Prepare &prepare, const Inputs &in) {
    for (const uint64_t v : prepare.share(in.graph.vertices))
        in.distance[v] = v == in.source ? 0 : unreached();
}

__device__ void start(swg::Start &start, const Inputs &in) {
    if (in.source < in.graph.vertices)
        start.push<Visit>({in.source, 0});
}

// No second solver is needed. The distances are right if no arc offers a shorter path, and every reached vertex but the
// source has an arc that explains its distance.
__device__ void inspect(swg::Inspect &inspect, const Inputs &in) {
    Tally mine{};
    for (const uint64_t v : inspect.share(in.graph.vertices)) {
        if (in.distance[v] == unreached())
            continue;
        mine.reached++;
        for (uint32_t arc = in.graph.offsets[v]; arc < in.graph.offsets[v + 1]; arc++, mine.arcs++) {
            const uint32_t target = in.graph.targets[arc];
            const float offered = in.distance[v] + in.length(arc);
            inspect.require(in.distance[target] <= offered, "there is a shorter path to vertex", target);
            if (in.distance[target] == offered && target != v && target != in.source)
                mine.explained += swg::fetch_add(&in.is_explained[target], 1) == 0;
        }
    }
    swg::fetch_add(&in.tally->reached, mine.reached);
    swg::fetch_add(&in.tally->explained, mine.explained);
    swg::fetch_add(&in.tally->arcs, mine.arcs);
}

__device__ void check(swg::Check &check, const Inputs &in) {
    if (in.source >= in.graph.vertices)
        return check.require(false, "the source must be below", in.graph.vertices);
    const uint64_t relaxations = check.totals<Visit>().relaxations;
    check.require(in.distance[in.source] == 0, "the source has moved");
    check.expect("reached", in.tally->reached, in.tally->explained + 1);
    check.report("relaxations", relaxations);
    check.report("per_edge", static_cast<double>(relaxations) / swg::greatest<uint64_t>(in.tally->arcs, 1));
    check.work(in.tally->arcs);
}
