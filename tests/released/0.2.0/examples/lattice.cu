// The cheapest path across a lattice, as a graph whose nodes start early. docs/graphs.md is the guide.
//
//     swingle bench --plugin examples/lattice.cu --policy plan,steal,graph
//
// A path goes right or down, and pays the toll of each point that it passes.
#include <swingle/cell.cuh>
#include <swingle/plugin.cuh>

SWG_WORKLOAD("lattice", "the cheapest path across a lattice", Point, graph = connect, unit = "points");

struct Inputs {
    SWG_PARAM(uint32_t, side, 1024, "points along a side", cpu = 24, min = 1, max = 8192);
    SWG_BUFFER(uint32_t, tolls, side *side);
    SWG_BUFFER(swg::Cell<uint32_t>, cheapest, side *side);
};

struct Point : swg::Procedure {
    static constexpr bool starts_early = true;
    static constexpr bool awaits_only_cells = true;
    using Args = Inputs;
    struct Payload {
        uint32_t x, y;
    };

    static __device__ void run(swg::Task<Point> &task, const Payload &point) {
        const Inputs &in = task.args;
        const uint32_t toll = in.tolls[task.node]; // on its way while the neighbours are still at work
        swg::Cell<uint32_t> *own = in.cheapest + task.node;
        const swg::Cell<uint32_t> *neighbours[] = {point.x > 0 ? own - 1 : nullptr,
                                                   point.y > 0 ? own - in.side : nullptr};
        uint32_t paid[] = {task.node == 0 ? 0 : ~0U, ~0U};
        if (swg::await_cells(task, neighbours, paid))
            swg::fill_cell(task, *own, swg::least(paid[0], paid[1]) + toll);
    }
};

__device__ void prepare(swg::Prepare &prepare, const Inputs &in) {
    for (const uint64_t i : prepare.share(in.side * in.side))
        in.tolls[i] = prepare.random(i) % 100;
}

__device__ void connect(swg::Connect &graph, const Inputs &in) {
    graph.cells(in.cheapest, in.side * in.side);
    for (const uint64_t i : graph.share(in.side * in.side)) {
        const Point::Payload point{static_cast<uint32_t>(i % in.side), static_cast<uint32_t>(i / in.side)};
        graph.node<Point>(i, point);
        if (point.x > 0)
            graph.edge(i - 1, i);
        if (point.y > 0)
            graph.edge(i - in.side, i);
    }
}

__device__ void inspect(swg::Inspect &inspect, const Inputs &in) {
    for (const uint64_t i : inspect.share(in.side * in.side)) {
        const uint32_t from_left = i % in.side > 0 ? in.cheapest[i - 1].value() : i == 0 ? 0 : ~0U;
        const uint32_t from_above = i >= in.side ? in.cheapest[i - in.side].value() : ~0U;
        inspect.require(in.cheapest[i].value() == swg::least(from_left, from_above) + in.tolls[i], "a wrong point", i);
    }
}

__device__ void check(swg::Check &check, const Inputs &in) {
    check.report("cheapest", in.cheapest[in.side * in.side - 1].value());
}
