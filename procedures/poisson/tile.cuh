// A pass for small grids, whose time is the critical path: a team holds a whole block and its halo in registers. Each
// warp has a band of rows, and trades the band's edges with its neighbours through shared memory after every step.
#pragma once

#include "procedures/poisson/stencil.cuh"

namespace poisson {

class Tile {
    static constexpr i32 WARPS = POISSON_TILE_WARPS;
    static constexpr i32 ROWS = POISSON_TILE_WARP_ROWS;
    static_assert(!SOR || ROWS % 2 == 0, "every band starts on an odd row, so that its colours are constants");

public:
    static constexpr u32 WIDTH = WARPS * swg::WARP_LANES;
    // Odd and even steps have their own, so a step needs only one barrier.
    struct Scratch {
        Row first_rows[2][WARPS][swg::WARP_LANES];
        Row last_rows[2][WARPS][swg::WARP_LANES];
    };

    // Calls meanwhile() while the block is on its way from memory.
    template <class Team, class Meanwhile>
    static SWG_DEVICE void pass(Team &team, const Block &block, u32 grid, i32 steps, Meanwhile meanwhile) {
        const Strip strip{team.args, block, grid};
        const i32 warp = warp_in(team);
        Tile band{team.scratch, strip, warp, block.top - team.args.halo + warp * ROWS};
        meanwhile();
        swg::reconverge();
        band.publish(0);
        band.publish(1); // for good, if the band never moves

        // A band in the halo stops as soon as it can no longer reach the block.
        const i32 last = band.top + ROWS - 1;
        const i32 distance = swg::greatest(swg::greatest(block.top - last, band.top - block.bottom + 1), 0);
        const i32 useful = last < 1 || band.top > strip.ny ? 0 : swg::greatest(steps - distance, 0);
        if (strip.is_interior(band.top) && strip.is_interior(last))
            band.take_steps<false>(team, useful);
        else
            band.take_steps<true>(team, useful);
        SWG_NO_UNROLL
        for (i32 step = useful; step < steps; step++)
            team.sync();

        SWG_UNROLL
        for (i32 r = 0; r < ROWS; r++)
            strip.store(block, band.top + r, band.rows[r]);
    }

private:
    Scratch &edges;
    const Strip &strip;
    const i32 warp, top;
    Row rows[ROWS], forces[ROWS];

    SWG_DEVICE Tile(Scratch &edges, const Strip &strip, i32 warp, i32 top)
        : edges(edges), strip(strip), warp(warp), top(top) {
        SWG_UNROLL
        for (i32 r = 0; r < ROWS; r++) {
            rows[r] = *strip.values_at(top + r);
            forces[r] = *strip.forces_at(top + r);
        }
    }

    SWG_DEVICE void publish(i32 parity) {
        edges.first_rows[parity][warp][swg::lane_index()] = rows[0];
        edges.last_rows[parity][warp][swg::lane_index()] = rows[ROWS - 1];
    }

    // Only a Guarded band may hold a boundary row.
    template <bool Guarded, class Team>
    SWG_DEVICE void take_steps(Team &team, i32 steps) {
        SWG_NO_UNROLL
        for (; steps >= 2; steps -= 2) {
            take_step<Guarded>(team, 0);
            take_step<Guarded>(team, 1);
        }
        if (steps == 1)
            take_step<Guarded>(team, 0);
    }

    template <bool Guarded, class Team>
    SWG_DEVICE void take_step(Team &team, i32 parity) {
        team.sync();
        Row old[ROWS + 2];
        old[0] = edges.last_rows[parity][swg::greatest(warp - 1, 0)][swg::lane_index()];
        old[ROWS + 1] = edges.first_rows[parity][swg::least(warp + 1, WARPS - 1)][swg::lane_index()];
        SWG_UNROLL
        for (i32 r = 0; r < ROWS; r++)
            old[r + 1] = rows[r];
        SWG_UNROLL
        for (i32 r = 0; r < ROWS; r++)
            rows[r] = strip.relax(old[r], old[r + 1], old[r + 2], forces[r], (r + parity) % 2,
                                  !Guarded || strip.is_interior(top + r));
        publish(parity ^ 1);
    }
};

} // namespace poisson
