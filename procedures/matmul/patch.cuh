// A lane's part of a tile of C, which it sums in registers: 8 x 16 entries of the largest tile.
//
// The team's four warps lie 2 x 2 on the tile, and a warp's lanes 8 x 4 on its quarter. A lane's rows come in runs, and
// so do its columns, between which lie the runs of the other lanes: a warp then reads shared memory with no conflict.
#pragma once

#include "procedures/matmul/slice.cuh"

namespace matmul {

constexpr u32 LANES_DOWN = 8;
constexpr u32 LANES_ACROSS = swg::WARP_LANES / LANES_DOWN;
constexpr u32 PATCH_ROWS = TILE / 2 / LANES_DOWN;
constexpr u32 PATCH_COLUMNS = TILE / 2 / LANES_ACROSS;
constexpr u32 ROW_RUN = swg::least(PATCH_ROWS, QUAD);

// What one instruction moves.
template <u32 Length>
struct alignas(Length * sizeof(float)) Run {
    float at[Length];
};

// A patch's column of A and row of B, at one depth.
struct Factors {
    Run<ROW_RUN> a[PATCH_ROWS / ROW_RUN];
    Run<QUAD> b[PATCH_COLUMNS / QUAD];
};

// Walks down a slice.
struct Reader {
    const float *a;
    const float *b;

    SWG_DEVICE Factors next() {
        Factors factors;
        SWG_UNROLL
        for (u32 run = 0; run < PATCH_ROWS / ROW_RUN; run++)
            factors.a[run] = reinterpret_cast<const Run<ROW_RUN> *>(a)[run * LANES_DOWN];
        SWG_UNROLL
        for (u32 run = 0; run < PATCH_COLUMNS / QUAD; run++)
            factors.b[run] = reinterpret_cast<const Run<QUAD> *>(b)[run * LANES_ACROSS];
        a += A_PITCH;
        b += TILE;
        return factors;
    }
};

struct Patch {
    u32 first_row; // in the tile
    u32 first_column;
    float sums[PATCH_ROWS][PATCH_COLUMNS];

    // Every four lanes form a square. Shared memory serves a wide load in half the time if such neighbours share it.
    static SWG_DEVICE Patch of_lane(u32 rank) {
        const u32 warp = rank / swg::WARP_LANES;
        const u32 lane = rank % swg::WARP_LANES;
        const u32 down = lane / (2 * LANES_ACROSS) * 2 + lane % 2;
        const u32 across = lane / 2 % LANES_ACROSS;
        return {warp / 2 * (TILE / 2) + down * ROW_RUN, warp % 2 * (TILE / 2) + across * QUAD, {}};
    }

    SWG_DEVICE u32 row(u32 i) const { return first_row + i / ROW_RUN * ROW_RUN * LANES_DOWN + i % ROW_RUN; }
    SWG_DEVICE u32 column(u32 run) const { return first_column + run * QUAD * LANES_ACROSS; }

    SWG_DEVICE Reader reader(const Slice &slice) const { return {&slice.a[0][first_row], &slice.b[0][first_column]}; }

    // Back and forth along the rows, so that each FMA shares an operand with the last and reads only two registers.
    SWG_DEVICE void add(const Factors &factors) {
        SWG_UNROLL
        for (u32 i = 0; i < PATCH_ROWS; i++) {
            SWG_UNROLL
            for (u32 step = 0; step < PATCH_COLUMNS; step++) {
                const u32 j = i % 2 == 0 ? step : PATCH_COLUMNS - 1 - step;
                sums[i][j] = fmaf(factors.a[i / ROW_RUN].at[i % ROW_RUN], factors.b[j / QUAD].at[j % QUAD], sums[i][j]);
            }
        }
    }

    // The inner loop. It starts with the `pending` factors, leaves the slice's last ones there, and calls `meanwhile`
    // near the end of each part of so many steps.
    template <u32 Steps, class Meanwhile>
    SWG_DEVICE void add_slice(Reader reader, Factors &pending, Meanwhile meanwhile) {
        SWG_NO_UNROLL // a whole slice would outgrow the instruction cache
        for (u32 part = 0; part < SLICE_DEPTH / Steps; part++) {
            SWG_UNROLL
            for (u32 step = 0; step < Steps; step++) {
                const Factors next = reader.next();
                if (step == Steps - 2)
                    meanwhile();
                add(pending);
                pending = next;
            }
        }
    }

    // A run at the right edge ends in the padding of C.
    SWG_DEVICE void write(const matmul_args &args, matmul_corner corner) const {
        SWG_UNROLL
        for (u32 i = 0; i < PATCH_ROWS; i++) {
            float *to = args.c + u64{corner.row + row(i)} * args.bc_pitch + corner.column;
            SWG_UNROLL
            for (u32 run = 0; run < PATCH_COLUMNS / QUAD; run++) {
                // Adding zero makes a copy. Sums that were stored directly would have to lie in four registers in a
                // row, which leaves the assembler no choice of their banks.
                const float *sum = &sums[i][run * QUAD];
                if (corner.row + row(i) < args.m && corner.column + column(run) < args.n)
                    *reinterpret_cast<Run<QUAD> *>(to + column(run)) = {sum[0] + 0.0F, sum[1] + 0.0F, sum[2] + 0.0F,
                                                                        sum[3] + 0.0F};
            }
        }
    }
};

} // namespace matmul
