// A user's workload under a name that a later release may give to a built-in one: hops from the corner of a grid.
#include <swingle/plugin.cuh>

SWG_WORKLOAD("bfs", "a plug-in's search of a grid", Reach, unit = "cells");

struct Grid {
    SWG_PARAM(uint32_t, side, 64, "cells along an edge", cpu = 12, min = 1, max = 1024);
    SWG_BUFFER(uint32_t, is_reached, side * side);
};

struct Reach : swg::Procedure {
    using Args = Grid;
    struct Payload {
        uint32_t x, y, hops;
    };
    struct Totals {
        swg::Sum<uint64_t> hops;
    };

    static __device__ void run(swg::Task<Reach> &task, const Payload &cell) {
        const uint32_t side = task.args.side;
        if (cell.x == side || cell.y == side || swg::fetch_add(&task.args.is_reached[cell.y * side + cell.x], 1) != 0)
            return;
        task.totals.hops.add(cell.hops);
        task.spawn<Reach>({cell.x + 1, cell.y, cell.hops + 1});
        task.spawn<Reach>({cell.x, cell.y + 1, cell.hops + 1});
    }
};

__device__ void start(swg::Start &start, const Grid & /*grid*/) { start.push<Reach>({0, 0, 0}); }

__device__ void check(swg::Check &check, const Grid &grid) {
    check.expect("plug_in_hops", check.totals<Reach>().hops, uint64_t{grid.side} * grid.side * (grid.side - 1));
}
