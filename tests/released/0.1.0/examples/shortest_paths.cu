// Shortest paths from vertex 0 in a random graph. A task relaxes one vertex's edges, and spawns a task for each
// neighbour that came closer. Any order gives the right distances, but a vertex that is visited too early must be
// visited again. Under `priority` the nearest go first, and there are far fewer relaxations.
//
//     swingle run --plugin examples/shortest_paths.cu --policy priority,fifo,steal
#include <swingle/plugin.cuh>

SWG_WORKLOAD("shortest-paths", "single-source shortest paths in a random graph", Visit, unit = "edges",
             policy = "priority");

SWG_CONSTANT(uint32_t, step, 20, "distances that share one priority", cpu = 12, min = 1);

constexpr uint32_t LONGEST_EDGE = 255;
constexpr uint32_t UNREACHED = 0xffffffff;

struct Edge {
    uint32_t to;
    uint32_t length;
};

struct Tally {
    uint64_t distances;
    uint64_t explained;
};

struct Graph {
    SWG_PARAM(uint32_t, vertices, 1Mi, "vertices in the graph", cpu = 2000, min = 1, max = 16Mi);
    SWG_PARAM(uint32_t, degree, 8, "edges that leave each vertex", min = 1, max = 64);

    SWG_BUFFER(Edge, edges, edge_count());
    SWG_BUFFER(uint32_t, distance, vertices);
    SWG_BUFFER(uint32_t, is_explained, vertices); // for the check
    SWG_BUFFER(Tally, tally, 1);                  // for the check

    __device__ uint32_t edge_count() const { return vertices * degree; }
};

struct Visit : swg::Procedure {
    using Args = Graph;
    struct Payload {
        uint32_t vertex;
        uint32_t distance;
    };
    struct Totals {
        swg::Sum<uint64_t> relaxations;
    };

    static __device__ uint32_t priority(const Payload &visit) { return visit.distance / step; }

    static __device__ void run(swg::Task<Visit> &task, const Payload &visit) {
        const Graph &graph = task.args;
        if (swg::load_relaxed(&graph.distance[visit.vertex]) < visit.distance)
            return; // a shorter path has been found since, and has its own task
        for (uint32_t i = 0; i < graph.degree; i++) {
            const Edge edge = graph.edges[visit.vertex * graph.degree + i];
            const uint32_t distance = visit.distance + edge.length;
            if (distance < swg::fetch_min(&graph.distance[edge.to], distance))
                task.spawn<Visit>({edge.to, distance});
        }
        task.totals.relaxations.add(graph.degree);
    }
};

// A vertex's first edge goes to the next vertex, so that all can be reached.
__device__ void prepare(swg::Prepare &prepare, const Graph &graph) {
    for (const uint64_t e : prepare.share(graph.edge_count())) {
        const uint64_t bits = prepare.random(e);
        const uint32_t to = e % graph.degree == 0 ? e / graph.degree + 1 : bits >> 32;
        graph.edges[e] = {to % graph.vertices, 1 + static_cast<uint32_t>(bits) % LONGEST_EDGE};
    }
    for (const uint64_t v : prepare.share(graph.vertices))
        graph.distance[v] = v == 0 ? 0 : UNREACHED;
}

__device__ void start(swg::Start &start, const Graph & /*graph*/) { start.push<Visit>({0, 0}); }

// No second solver is needed. The distances are right if no edge offers a shorter path, and every vertex but the
// source has an edge that explains its distance.
__device__ void inspect(swg::Inspect &inspect, const Graph &graph) {
    Tally mine{};
    for (const uint64_t e : inspect.share(graph.edge_count())) {
        const Edge edge = graph.edges[e];
        const uint64_t offered = uint64_t{graph.distance[e / graph.degree]} + edge.length;
        inspect.require(graph.distance[edge.to] <= offered, "there is a shorter path to vertex", edge.to);
        if (graph.distance[edge.to] == offered && swg::fetch_add(&graph.is_explained[edge.to], 1) == 0) {
            mine.explained++;
            mine.distances += offered;
        }
    }
    swg::fetch_add(&graph.tally->explained, mine.explained);
    swg::fetch_add(&graph.tally->distances, mine.distances);
}

__device__ void check(swg::Check &check, const Graph &graph) {
    const uint64_t relaxations = check.totals<Visit>().relaxations;
    check.require(graph.distance[0] == 0, "the source has moved");
    check.expect("reached", graph.tally->explained + 1, graph.vertices);
    check.report("total_distance", graph.tally->distances);
    check.report("relaxations", relaxations);
    check.report("per_edge", static_cast<double>(relaxations) / graph.edge_count());
    check.work(graph.edge_count());
}
