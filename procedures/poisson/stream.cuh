// A pass for large grids: each warp streams down a strip of a tall block. Each row that enters drives a pipeline with a
// stage for each step, every stage one row behind the last, so a row is read and written once for all the steps.
#pragma once

#include "procedures/poisson/prefetch.cuh"

namespace poisson {

constexpr i32 STAGES = POISSON_STREAM_HALO;

// Three rows of each stage's input are live at a time, but only two from one row to the next.
struct JacobiPipeline {
    Row north[STAGES], middle[STAGES];

    template <class Relax>
    SWG_DEVICE Row advance(Row south, Relax relax) {
        SWG_UNROLL
        for (i32 stage = 0; stage < STAGES; stage++) {
            const Row next = relax(stage, north[stage], middle[stage], south);
            north[stage] = middle[stage];
            middle[stage] = south;
            south = next;
        }
        return south;
    }
};

// A colour reads only the other one, so the stages work in place on one window, the newest row first.
struct SorPipeline {
    Row window[STAGES + 2];

    template <class Relax>
    SWG_DEVICE Row advance(const Row &south, Relax relax) {
        SWG_UNROLL
        for (i32 i = STAGES + 1; i > 0; i--)
            window[i] = window[i - 1];
        window[0] = south;
        SWG_UNROLL
        for (i32 stage = 0; stage < STAGES; stage++)
            window[stage + 1] = relax(stage, window[stage + 2], window[stage + 1], window[stage]);
        return window[STAGES];
    }
};

class Stream {
    // Rows are unrolled in groups. With a multiple of 3, Jacobi's rows come back to their registers without a move;
    // with a multiple of 2, SOR's colours are constants.
    static constexpr i32 GROUP = 6;

public:
    static constexpr u32 WIDTH = POISSON_STREAM_WARPS * swg::WARP_LANES;
    struct Scratch {
        Prefetch<GROUP> of_warp[POISSON_STREAM_WARPS];
    };

    // The warps never talk. They are a team only to start together, so that each finds its halo in the L2 cache, where
    // its neighbour has just put it. As tasks of their own they drift apart, and read it from memory twice.
    // Calls meanwhile() at the end, since a stream has no registers to spare.
    template <class Team, class Meanwhile>
    static SWG_DEVICE void pass(Team &team, const Block &block, u32 grid, i32 steps, Meanwhile meanwhile) {
        const i32 warp = warp_in(team);
        const i32 columns = POISSON_SPAN - 2 * STAGES;
        const i32 left = block.left + warp * columns;
        const Block part{left, block.top, swg::least(left + columns, block.right), block.bottom};
        if (left < block.right)
            walk(team.scratch.of_warp[warp], part, {team.args, part, grid}, steps);
        meanwhile();
    }

private:
    static SWG_DEVICE void walk(Prefetch<GROUP> &prefetch, const Block &block, const Strip &strip, i32 steps) {
        Stream stream{prefetch, block, strip, steps};
        i32 row = block.top - STAGES;
        SWG_UNROLL
        for (i32 slot = 0; slot < GROUP - 1; slot++)
            stream.request(slot, row + slot);

        const i32 end = block.bottom + STAGES;
        const i32 plain_end = steps == STAGES ? swg::least(end, strip.ny + 3 - GROUP) : 0;
        while (row < end) {
            if (row > STAGES && row < plain_end) {
                SWG_NO_UNROLL
                for (; row < plain_end; row += GROUP)
                    stream.take_group<false>(row);
            } else {
                stream.take_group<true>(row);
                row += GROUP;
            }
        }
        swg::wait_for_copies(); // the scratch passes to the next task
    }

    Prefetch<GROUP> &prefetch;
    const Block &block;
    const Strip &strip;
    const i32 steps;
#if POISSON_SOR
    SorPipeline pipeline{};
#else
    JacobiPipeline pipeline{};
#endif
    Row forces[STAGES]{}; // of the row that each stage is at

    SWG_DEVICE Stream(Prefetch<GROUP> &prefetch, const Block &block, const Strip &strip, i32 steps)
        : prefetch(prefetch), block(block), strip(strip), steps(steps) {}

    SWG_DEVICE void request(i32 slot, i32 row) {
        prefetch.request(slot, strip.values_at(row), strip.forces_at(row - 1));
    }

    // Only a Guarded group may touch a boundary row, or have stages to spare. `first_row` is odd for SOR.
    template <bool Guarded>
    SWG_DEVICE void take_group(i32 first_row) {
        SWG_UNROLL
        for (i32 slot = 0; slot < GROUP; slot++) {
            const i32 row = first_row + slot;
            request((slot + GROUP - 1) % GROUP, row + GROUP - 1);
            prefetch.await_oldest();
            SWG_UNROLL
            for (i32 stage = STAGES - 1; stage > 0; stage--)
                forces[stage] = forces[stage - 1];
            forces[0] = prefetch.forces[slot][swg::lane_index()];

            const Row finished =
                pipeline.advance(prefetch.values[slot][swg::lane_index()], [&](i32 stage, const Row &north,
                                                                               const Row &middle, const Row &south) {
                    const bool moves = !Guarded || (stage < steps && strip.is_interior(row - 1 - stage));
                    return strip.relax(north, middle, south, forces[stage], (slot + 1) % 2, moves);
                });
            strip.store(block, row - STAGES, finished);
        }
        swg::sync_warp(); // or the assembler takes the stores to diverge for good, and guards every shuffle
    }
};

} // namespace poisson
