// The kernel of the peer for bfs and sssp: near-far (Davidson and others, 2014), with a grid barrier between rounds.
//
// A round relaxes the arcs of the vertices in the near queue. A target that comes closer joins the next near queue if
// it is below the limit, and otherwise the far pile. When the near queue is empty, a round raises the limit and splits
// the pile. For bfs there is no limit, so a round is a level.
#pragma once

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include "procedures/paths/paths.h"

namespace near_far {

namespace cg = cooperative_groups;
using Warp = cg::thread_block_tile<32>;

constexpr uint32_t LANES = 32;
constexpr uint32_t PIECE = 256; // a vertex with more arcs is a hub, whose pieces all warps share
constexpr uint32_t STAGED = 128;

// Counts come in threes: while one is read and the next is filled, the third is zeroed.
struct alignas(128) RoundCounts {
    uint32_t near, pieces, is_late;
};
struct alignas(128) PileCounts {
    uint32_t far, nearest_inverted; // no distance in the pile is lower; inverted, so that zero stands for none
};
struct Control { // zero at first
    RoundCounts rounds[3];
    PileCounts piles[3];
    uint32_t timed_out;
};

struct alignas(16) Piece {
    uint32_t first, count, distance;
};

// No queue can overflow: a vertex joins a near queue once a round, and the far pile once in all.
struct Search {
    paths_args graph;
    uint32_t vertices, source;
    uint32_t delta;           // by which the limit exceeds the pile's nearest vertex
    uint32_t fewest_vertices; // that a warp takes, so that its lanes have arcs
    bool has_hubs;
    uint64_t most_nanoseconds;
    Control *control;
    uint32_t *near, *far; // each has two halves, with room for all vertices
    uint32_t *queued_in;  // the latest round that put each vertex in a near queue; zero at first
    Piece *pieces;
    unsigned long long *relaxations;
};

// A warp gathers its appends in shared memory, so that one atomic places many. The whole warp makes each call.
struct Appender {
    uint32_t *staged;
    uint32_t *queue, *size;
    uint32_t held = 0;

    __device__ void add(const Warp &warp, bool adds, uint32_t vertex) {
        const uint32_t adders = warp.ballot(adds);
        if (adds)
            staged[held + __popc(adders & ((1U << warp.thread_rank()) - 1))] = vertex;
        held += __popc(adders);
        if (held > STAGED - LANES)
            flush(warp);
    }

    __device__ void flush(const Warp &warp) {
        if (held == 0)
            return;
        const uint32_t first = warp.shfl(warp.thread_rank() == 0 ? atomicAdd(size, held) : 0, 0);
        warp.sync();
        for (uint32_t i = warp.thread_rank(); i < held; i += LANES)
            queue[first + i] = staged[i];
        warp.sync();
        held = 0;
    }
};

// One warp's part in one round. On a thin graph a round's time is its latency, so a lane takes one arc at a time and
// goes straight to the atomic. Otherwise it takes several, and tries a plain load first.
template <paths_metric Metric, bool Thin>
struct Round {
    static constexpr uint32_t THREADS = Thin ? 512 : 1024;
    static constexpr uint32_t UNROLL = Thin ? 1 : 4;
    static constexpr bool WEIGHTED = Metric != PATHS_HOPS;

    const Search &search;
    const Warp &warp;
    uint32_t number; // from 1
    uint32_t limit;
    Appender near, far;
    uint32_t nearest_far = PATHS_UNREACHED;
    uint32_t relaxations = 0;

    // Neighbouring warps are on different multiprocessors.
    static __device__ uint32_t warp_index() { return threadIdx.x / LANES * gridDim.x + blockIdx.x; }
    static __device__ uint32_t warp_count() { return THREADS / LANES * gridDim.x; }

    __device__ void expand(const uint32_t *queue, uint32_t count, uint32_t *piece_count) {
        const uint32_t each = min(max((count + warp_count() - 1) / warp_count(), search.fewest_vertices), LANES);
        for (uint32_t base = warp_index() * each; base < count; base += warp_count() * each) {
            Piece mine{};
            if (warp.thread_rank() < each && base + warp.thread_rank() < count) {
                const uint32_t vertex = __ldcg(queue + base + warp.thread_rank());
                mine.first = __ldg(search.graph.offsets + vertex);
                mine.count = __ldg(search.graph.offsets + vertex + 1) - mine.first;
                mine.distance = WEIGHTED ? __ldcg(search.graph.distances + vertex) : number - 1;
            }
            relaxations += mine.count;
            if (!Thin && warp.any(mine.count > PIECE))
                put_off_hubs(mine, piece_count);
            share_arcs(mine);
        }
    }

    __device__ void relax_pieces(uint32_t count) {
        for (uint32_t i = warp_index(); i < count; i += warp_count()) {
            const Piece piece = search.pieces[i];
            relax_all(piece.count, [&](uint32_t place) { return Piece{piece.first + place, 1, piece.distance}; });
        }
    }

    // A vertex below the old limit has been through a near queue since it joined the pile.
    __device__ void split(const uint32_t *pile, uint32_t count, uint32_t old_limit) {
        for (uint32_t base = warp_index() * LANES; base < count; base += warp_count() * LANES) {
            const bool exists = base + warp.thread_rank() < count;
            const uint32_t vertex = exists ? __ldcg(pile + base + warp.thread_rank()) : 0;
            const uint32_t distance = exists ? __ldcg(search.graph.distances + vertex) : 0;
            const bool stays = exists && distance >= limit;
            near.add(warp, exists && !stays && distance >= old_limit, vertex);
            far.add(warp, stays, vertex);
            nearest_far = stays ? min(nearest_far, distance) : nearest_far;
        }
    }

    __device__ void finish(PileCounts &pile) {
        if constexpr (WEIGHTED) {
            const uint32_t nearest = cg::reduce(warp, nearest_far, cg::less<uint32_t>());
            if (warp.thread_rank() == 0 && nearest != PATHS_UNREACHED)
                atomicMax(&pile.nearest_inverted, ~nearest);
            far.flush(warp);
        }
        near.flush(warp);
    }

private:
    __device__ void put_off_hubs(Piece &mine, uint32_t *piece_count) const {
        const uint32_t pieces = mine.count > PIECE ? (mine.count - 1) / PIECE + 1 : 0;
        const uint32_t end = cg::inclusive_scan(warp, pieces);
        const uint32_t base = warp.shfl(warp.thread_rank() == LANES - 1 ? atomicAdd(piece_count, end) : 0, LANES - 1);
        for (uint32_t i = 0; i < pieces; i++)
            search.pieces[base + end - pieces + i] = {mine.first + i * PIECE, min(mine.count - i * PIECE, PIECE),
                                                      mine.distance};
        mine.count = pieces != 0 ? 0 : mine.count;
    }

    // The lanes' arcs are laid end to end, and each lane finds the owners of its share by bisection.
    __device__ void share_arcs(const Piece &mine) {
        const uint32_t end = cg::inclusive_scan(warp, mine.count);
        const uint32_t shift = mine.first - (end - mine.count);
        relax_all(warp.shfl(end, LANES - 1), [&](uint32_t place) {
            uint32_t owner = 0;
#pragma unroll
            for (uint32_t step = LANES / 2; step != 0; step /= 2)
                owner += warp.shfl(end, owner + step - 1) <= place ? step : 0;
            return Piece{warp.shfl(shift, owner) + place, 1, warp.shfl(mine.distance, owner)};
        });
    }

    __device__ paths_arc load_arc(uint32_t index) const {
        if constexpr (WEIGHTED) {
            const uint2 *arc = static_cast<const uint2 *>(search.graph.arcs) + index;
            const uint2 words = Thin ? __ldg(arc) : __ldcs(arc);
            return {words.x, words.y};
        } else {
            const uint32_t *target = static_cast<const uint32_t *>(search.graph.arcs) + index;
            return {Thin ? __ldg(target) : __ldcs(target), 1};
        }
    }

    // `locate` gives the arc at a place, and its vertex's distance. All lanes call it, also for places past the end.
    template <class Locate>
    __device__ void relax_all(uint32_t count, Locate locate) {
        for (uint32_t done = 0; done < count; done += UNROLL * LANES) {
            paths_arc arcs[UNROLL];
            uint32_t offers[UNROLL];
#pragma unroll
            for (uint32_t i = 0; i < UNROLL; i++) {
                const uint32_t place = done + i * LANES + warp.thread_rank();
                const Piece found = locate(place);
                arcs[i] = place < count ? load_arc(found.first) : paths_arc{};
                offers[i] = place < count ? found.distance : PATHS_UNREACHED;
            }
#pragma unroll
            for (uint32_t i = 0; i < UNROLL; i++)
                offers[i] = offers[i] != PATHS_UNREACHED ? paths_extend(Metric, offers[i], arcs[i].weight) : offers[i];
            if (Thin || filter(arcs, offers))
                make_offers(arcs, offers);
        }
    }

    // Withdraws the offers that a cached distance shows to be no better. Returns whether any lane has one left.
    __device__ bool filter(const paths_arc (&arcs)[UNROLL], uint32_t (&offers)[UNROLL]) const {
        bool any_left = false;
        uint32_t bounds[UNROLL];
#pragma unroll
        for (uint32_t i = 0; i < UNROLL; i++)
            bounds[i] = __ldca(search.graph.distances + arcs[i].target);
#pragma unroll
        for (uint32_t i = 0; i < UNROLL; i++) {
            offers[i] = offers[i] < bounds[i] ? offers[i] : PATHS_UNREACHED;
            any_left |= offers[i] != PATHS_UNREACHED;
        }
        return warp.any(any_left);
    }

    __device__ void make_offers(const paths_arc (&arcs)[UNROLL], const uint32_t (&offers)[UNROLL]) {
        uint32_t before[UNROLL], queued_in[UNROLL];
#pragma unroll
        for (uint32_t i = 0; i < UNROLL; i++)
            before[i] =
                offers[i] != PATHS_UNREACHED ? atomicMin(search.graph.distances + arcs[i].target, offers[i]) : 0;
#pragma unroll
        for (uint32_t i = 0; i < UNROLL; i++) {
            // In bfs only one offer to a vertex ever wins, so there are no repeats to keep out.
            const bool is_near = offers[i] < before[i] && offers[i] < limit;
            queued_in[i] = !is_near ? number : WEIGHTED ? atomicExch(search.queued_in + arcs[i].target, number) : 0;
        }
#pragma unroll
        for (uint32_t i = 0; i < UNROLL; i++) {
            near.add(warp, queued_in[i] != number, arcs[i].target);
            if constexpr (WEIGHTED) { // a far vertex that had a distance before is in the pile already
                const bool is_far = offers[i] < before[i] && offers[i] >= limit;
                far.add(warp, is_far && before[i] == PATHS_UNREACHED, arcs[i].target);
                nearest_far = is_far ? min(nearest_far, offers[i]) : nearest_far;
            }
        }
    }
};

inline __device__ uint64_t wall_nanoseconds() {
    uint64_t now;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    return now;
}

// One thread reads for its block, since thousands of reads of one word would queue up. A barrier must lie between
// calls.
inline __device__ uint4 read_in_block(const RoundCounts &round, const PileCounts &pile) {
    __shared__ uint4 counts;
    if (threadIdx.x == 0)
        counts = {__ldcg(&round.near), __ldcg(&round.is_late), __ldcg(&pile.far), __ldcg(&pile.nearest_inverted)};
    __syncthreads();
    return counts;
}

// Always above `nearest`, even if fp32 rounds delta away.
template <paths_metric Metric>
__device__ uint32_t limit_above(uint32_t nearest, uint32_t delta) {
    return Metric == PATHS_HOPS ? PATHS_UNREACHED : max(paths_extend(Metric, nearest, delta), nearest + 1);
}

// All blocks take the same branches, and so meet at every barrier: they decide by counts that nobody is changing. The
// pile's counts do change while the near queue has vertices, but then nobody heeds them.
template <paths_metric Metric, bool Thin>
__global__ __launch_bounds__(Round<Metric, Thin>::THREADS, 1) void run(const __grid_constant__ Search search) {
    __shared__ uint32_t staged[Round<Metric, Thin>::THREADS / LANES][2][STAGED];
    __shared__ uint32_t piece_count;
    const cg::grid_group grid = cg::this_grid();
    const Warp warp = cg::tiled_partition<LANES>(cg::this_thread_block());
    const bool leads = blockIdx.x == 0 && threadIdx.x == 0;
    const auto half = [&](uint32_t *halves, uint32_t turn) { return halves + size_t{turn % 2} * search.vertices; };
    Control &control = *search.control;
    const uint64_t start = wall_nanoseconds();
    if (leads) {
        half(search.near, 1)[0] = search.source;
        control.rounds[1].near = 1;
    }

    unsigned long long relaxations = 0;
    uint32_t limit = limit_above<Metric>(0, search.delta);
    for (uint32_t number = 1, splits = 0;; number++) {
        grid.sync();
        RoundCounts &now = control.rounds[number % 3], &next = control.rounds[(number + 1) % 3];
        const auto [near_count, is_late, far_count, nearest_inverted] = read_in_block(now, control.piles[splits % 3]);
        if (near_count == 0 && far_count == 0)
            break;
        if (is_late) {
            control.timed_out = 1;
            break;
        }
        const uint32_t old_limit = limit;
        if (near_count == 0) {
            limit = limit_above<Metric>(~nearest_inverted, search.delta);
            splits++;
        }
        PileCounts &pile = control.piles[splits % 3];
        if (leads) {
            control.rounds[(number + 2) % 3] = {};
            control.piles[(splits + 1) % 3] = {};
            if (wall_nanoseconds() - start > search.most_nanoseconds)
                next.is_late = 1;
        }

        auto &own = staged[threadIdx.x / LANES];
        Round<Metric, Thin> round{search,
                                  warp,
                                  number,
                                  limit,
                                  {own[0], half(search.near, number + 1), &next.near},
                                  {own[1], half(search.far, splits), &pile.far}};
        if (near_count == 0) {
            round.split(half(search.far, splits - 1), far_count, old_limit);
        } else {
            round.expand(half(search.near, number), near_count, &now.pieces);
            if (!Thin && search.has_hubs) {
                grid.sync();
                if (threadIdx.x == 0)
                    piece_count = __ldcg(&now.pieces);
                __syncthreads();
                round.relax_pieces(piece_count);
            }
        }
        round.finish(pile);
        relaxations += round.relaxations;
    }
    relaxations = cg::reduce(warp, relaxations, cg::plus<unsigned long long>());
    if (warp.thread_rank() == 0 && relaxations != 0)
        atomicAdd(search.relaxations, relaxations);
}

} // namespace near_far
