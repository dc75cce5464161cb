// Needleman-Wunsch by stripes: a node of a graph for each whole row of tiles, which follows the one above it through
// cells. A team then fills and drains only once.
//
// The warps that sweep load nothing from global memory. One more warp, the courier, does that while they compute. In
// each round it passes on what the last of them has made, and by turns it waits for cells and fetches symbols.
#include <swingle/cell.cuh>

#include "procedures/nw/span.cuh"

namespace nw {

// A wait at cells costs the whole team about three barriers, so only every other round ends in one.
constexpr u32 HAND_OVER_STEPS = 2 * ROUND_STEPS;
// The courier's head start. The first warp needs the group that it reads early, and then a whole hand-over.
constexpr u32 LEAD_STEPS = ROUND_STEPS + HAND_OVER_STEPS;

// A cell holds two columns, so that a hand-over is one load for each lane.
constexpr u32 CELL_COLUMNS = 2;
constexpr u32 GROUP_CELLS = GROUP_COLUMNS / CELL_COLUMNS;
static_assert(HAND_OVER_STEPS * GROUP_CELLS == WARP_LANES);
using Columns = Words<CELL_COLUMNS>;
using Cell = swg::Cell<Columns>;

struct StripeScratch {
    static constexpr u32 LINE_GROUPS = WARP_LANES;
    static constexpr u32 SYMBOL_GROUPS = 256;
    static_assert(SYMBOL_GROUPS >= LEAD_STEPS + HAND_OVER_STEPS + NW_WARPS * LAG_STEPS);

    Profile profile;
    // A ring above each warp, and one below the last. They lie in falling order, since a Lane writes so far back.
    Quad lines[(NW_WARPS + 1) * LINE_GROUPS];
    // A ring of a word for each group, twice over, so that a round may read past its end.
    u32 symbols[2 * SYMBOL_GROUPS];

    // Group 1 comes first in a ring, so that no round wraps.
    SWG_DEVICE Quad *above(u32 warp, u32 group) {
        return lines + (NW_WARPS - warp) * LINE_GROUPS + (group - 1) % LINE_GROUPS;
    }
    SWG_DEVICE Columns &cell_above(u32 warp, u32 cell) {
        return reinterpret_cast<Columns *>(above(warp, cell / GROUP_CELLS))[cell % GROUP_CELLS];
    }

    SWG_DEVICE const u32 *symbols_at(u32 group) const { return symbols + group % SYMBOL_GROUPS; }
    SWG_DEVICE void set_symbols(u32 group, u32 word) {
        symbols[group % SYMBOL_GROUPS] = symbols[SYMBOL_GROUPS + group % SYMBOL_GROUPS] = word;
    }

    // Past the last column, a zero in a line is harmless, and so is an earlier value of the same row.
    SWG_DEVICE void clear(u32 rank) {
        SWG_UNROLL
        for (u32 first = 0; first < SYMBOL_GROUPS; first += TEAM_LANES)
            set_symbols(first + rank, 0);
        lines[LINE_GROUPS + rank] = {};
    }
};

struct Stripe {
    const nw_args &args;
    Rows a;
    Span<TILE_COLUMNS> b; // its first tile

    SWG_DEVICE u32 groups() const { return swg::divide_up(b.record.length, GROUP_COLUMNS); }

    // From the courier's first step to the end of its last round. The whole warp calls, and the shuffle tells the
    // assembler that it stays whole in the loops.
    SWG_DEVICE u32 steps() const {
        const u32 last_rank = last_rank_of(a);
        const u32 skew = last_rank / WARP_LANES * LAG_STEPS + last_rank % WARP_LANES;
        return swg::shuffle(swg::round_up(LEAD_STEPS + skew + groups() + ROUND_STEPS, HAND_OVER_STEPS), 0);
    }

    // A cell is filled only once, so each stripe has a line of its own.
    SWG_DEVICE Cell *below(u32 stripe) const {
        return reinterpret_cast<Cell *>(args.b.borders + nw_border_line(a.record, stripe, 1) * args.b.padded_length +
                                        b.start());
    }
};

// The whole team calls, and is synced after `value` is set. False if the run has stopped.
template <class Task>
SWG_DEVICE bool hand_over(Task &task, const Cell *cell, Columns &value) {
    return swg::await_cells(task, {cell}, reinterpret_cast<Columns(&)[1]>(value));
}

// For the warps that sweep, in step with run_courier.
template <class Task>
SWG_DEVICE bool end_round(Task &task, u32 time) {
    Columns unused = {};
    if (time % HAND_OVER_STEPS == 0)
        return hand_over(task, nullptr, unused);
    task.sync();
    return true;
}

template <class Task>
SWG_DEVICE void run_courier(Task &task, const Stripe &stripe) {
    StripeScratch &scratch = task.scratch;
    const u32 lane = task.rank % WARP_LANES;
    const u32 cells = stripe.groups() * GROUP_CELLS;
    const Cell *north = stripe.below(stripe.a.is_first() ? 0 : stripe.a.tile - 1);
    Cell *south = stripe.below(stripe.a.tile);
    const u32 north_cells = stripe.a.is_first() ? 0 : cells;
    const u32 south_cells = stripe.a.is_last() || lane >= ROUND_STEPS * GROUP_CELLS ? 0 : cells;
    const auto *symbols = reinterpret_cast<const u32 *>(stripe.args.b.symbols + stripe.b.start());

    // What the last lane made in the round before. Here and below, a cell's number wraps until the first is due.
    const auto pass_on = [&](u32 time) {
        const u32 cell = (time + 1 - LEAD_STEPS - NW_WARPS * LAG_STEPS) * GROUP_CELLS + lane;
        if (cell < south_cells)
            swg::fill_cell(task, south[cell], scratch.cell_above(NW_WARPS, cell));
        swg::reconverge();
    };
    const u32 steps = stripe.steps();
    SWG_NO_UNROLL
    for (u32 time = 0; time < steps; time += HAND_OVER_STEPS) {
        pass_on(time);
        const u32 cell = (time + 1 - HAND_OVER_STEPS) * GROUP_CELLS + lane;
        if (!hand_over(task, cell < north_cells ? north + cell : nullptr, scratch.cell_above(0, cell)))
            return;

        pass_on(time + ROUND_STEPS);
        if (const u32 group = time + lane; lane < HAND_OVER_STEPS)
            scratch.set_symbols(group, group < stripe.groups() ? symbols[group] : 0);
        task.sync();
    }
}

// A warp that only pads the team keeps in step with it.
template <class Task>
SWG_DEVICE void stand_by(Task &task, const Stripe &stripe) {
    const u32 steps = stripe.steps();
    SWG_NO_UNROLL
    for (u32 time = 0; time < steps && end_round(task, time);)
        time += ROUND_STEPS;
}

// For a traceback: stores a lane's column wherever a tile would have ended.
class EastBorders {
public:
    SWG_DEVICE EastBorders(const Stripe &stripe, u32 rank)
        : side(stripe.a.side),
          at(nw_border_line(stripe.b.record, 0, 1) * side.padded_length + stripe.a.start() + u64{rank} * LANE_ROWS),
          left(has_rows(stripe.a, rank) ? stripe.b.tiles() - 1 : 0), steps_to_next(TILE_GROUPS + rank % WARP_LANES) {}

    SWG_DEVICE void after_step(const Lane &lane) {
        if (--steps_to_next != 0 || left == 0)
            return;
        *reinterpret_cast<Words<LANE_ROWS> *>(side.borders + at) = lane.column;
        at += side.padded_length;
        left--;
        steps_to_next = TILE_GROUPS;
    }

private:
    const nw_side &side;
    u64 at;
    u32 left;
    u32 steps_to_next;
};

// Each warp but the courier. False if the run has stopped. Past the last column, a lane's column stays as it is.
template <class Task>
SWG_DEVICE bool sweep_stripe(Task &task, const Stripe &stripe, u32 warp, Lane &lane) {
    const u32 steps = stripe.steps();
    const u32 start = LEAD_STEPS + warp * LAG_STEPS;
    SWG_NO_UNROLL
    for (u32 time = 0; time < swg::least(start, steps); time += ROUND_STEPS)
        if (!end_round(task, time))
            return false;
    lane.line = task.scratch.above(warp, 0);
    lane.symbols = task.scratch.symbols_at(0 - lane.rank % WARP_LANES);
    lane.begin();
    const auto run_rounds = [&](auto after_step) {
        SWG_NO_UNROLL
        for (u32 time = start; time < steps; time += ROUND_STEPS) {
            lane.line = task.scratch.above(warp, time - start + 1) - 1;
            lane.symbols = task.scratch.symbols_at(time - start - lane.rank % WARP_LANES);
            lane.run_round(after_step);
            if (!end_round(task, time))
                return false;
        }
        return true;
    };
    EastBorders east{stripe, lane.rank};
    return stripe.args.keeps_borders != 0 ? run_rounds([&] { east.after_step(lane); }) : run_rounds([] {});
}

} // namespace nw

struct NwStripe : swg::Procedure {
    static constexpr uint32_t width = (NW_WARPS + 1 + NW_SPARE_WARPS) * swg::WARP_LANES;
    static constexpr bool starts_early = true;
    static constexpr bool awaits_only_cells = true;
    using Args = nw_args;    // in which b's borders are the graph's cells
    using Payload = nw_tile; // its first
    using Scratch = nw::StripeScratch;

    template <class Self>
    static __device__ __forceinline__ void run(swg::Task<Self> &task, const Payload &tile) {
        const nw_args &args = task.args;
        const nw::Stripe stripe{args, {args.a, args.a.records[tile.a], tile.row}, {args.b, args.b.records[tile.b], 0}};
        const uint32_t rank = task.rank;
        const uint32_t warp = swg::shuffle(rank / swg::WARP_LANES, 0);
        Scratch &scratch = task.scratch;
        if (warp < NW_WARPS) {
            scratch.clear(rank);
            scratch.profile.build(rank, nw::symbols_of(stripe.a, rank), args.gains);
        }
        task.sync();
        if (warp == NW_WARPS)
            return nw::run_courier(task, stripe);
        if (NW_SPARE_WARPS != 0 && warp > NW_WARPS)
            return nw::stand_by(task, stripe);

        nw::Lane lane{scratch.profile, rank, {}, 0};
        if (nw::sweep_stripe(task, stripe, warp, lane) && stripe.a.is_last() && rank == nw::last_rank_of(stripe.a))
            args.scores[uint64_t{tile.a} * args.b.count + tile.b] =
                nw::score_of(args, stripe.a.record, stripe.b.record, lane.last_row());
    }
};
