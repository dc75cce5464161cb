// bfs and sssp: a task relaxes one vertex's arcs, or a piece of a hub's, and spawns a task for each target that came
// closer. Any order gives the right distances; the nearest first gives the least work.
//
// A lane makes each kind of access for all its arcs before it uses any result, so a task waits for memory twice: for
// its arcs with its own distance, and for its atomics. The compact layout adds a wait, to spare most of the atomics.
#include <swingle/procedure.cuh>

#include "procedures/paths/loads.cuh"

struct PathsVisit : swg::Procedure {
    static constexpr uint32_t width = PATHS_LANES;
    using Payload = paths_visit;
    using Args = paths_args;
    struct Totals {
        swg::Sum<uint64_t> relaxations;
    };

    static constexpr bool LINKED = PATHS_LAYOUT == PATHS_LINKED;
    static constexpr uint32_t UNROLL = PATHS_UNROLL;
    static constexpr uint32_t ROUND = width * UNROLL; // the arcs that a team has in flight
    static constexpr uint32_t PIECE = PATHS_PIECE;

    static SWG_DEVICE uint32_t priority(const Payload &visit) { return visit.distance; }

#if PATHS_HUBS // without, the program has no queue of ranges to look after
    static SWG_DEVICE Payload at(const Payload &rest, uint64_t index) {
        const uint32_t before = static_cast<uint32_t>(index) * PIECE;
        return {rest.vertex, rest.distance, rest.first + before, swg::least(rest.count - before, PIECE)};
    }
#endif

    static SWG_DEVICE void run(swg::Task<PathsVisit> &task, const Payload &visit) {
        const uint32_t count = PATHS_HUBS ? swg::least(visit.count, PIECE) : visit.count;
        // If a shorter path has been found since, that has a task of its own.
        const uint32_t best = swg::load_relaxed(task.args.distances + visit.vertex);
        relax_round(task, visit, 0, count, best);
        if (best < visit.distance)
            return;
        if constexpr (PIECE > ROUND) {
            SWG_NO_UNROLL
            for (uint32_t done = ROUND; done < count; done += ROUND)
                relax_round(task, visit, done, count, visit.distance);
        }
        task.totals.relaxations.add(task.rank == 0 ? count : 0);
#if PATHS_HUBS // a hub splits only now, so that an outdated one costs one task
        if (task.rank == 0 && visit.count > PIECE)
            task.spawn_range<PathsVisit>({visit.vertex, visit.distance, visit.first + PIECE, visit.count - PIECE},
                                         (visit.count - 1) / PIECE);
#endif
    }

private:
    // An arc that is out of the running has the offer PATHS_UNREACHED. `best` takes no branch, since the loads of the
    // arcs could then be moved behind the wait for it.
    static SWG_DEVICE void relax_round(swg::Task<PathsVisit> &task, const Payload &visit, uint32_t done, uint32_t count,
                                       uint32_t best) {
        const Args &graph = task.args;
        paths_link arcs[UNROLL];
        uint32_t offers[UNROLL];
        SWG_UNROLL
        for (uint32_t i = 0; i < UNROLL; i++) {
            const uint32_t index = done + i * width + task.rank;
            arcs[i] = index >= count ? paths_link{}
                      : LINKED       ? paths::load_link(graph, visit.first + index)
                                     : paths::load_arc<PATHS_METRIC != PATHS_HOPS>(graph, visit.first + index);
        }
        SWG_UNROLL
        for (uint32_t i = 0; i < UNROLL; i++) {
            const bool runs = (done + i * width + task.rank < count) & (best >= visit.distance);
            const uint32_t weight = PATHS_METRIC == PATHS_HOPS ? 1 : arcs[i].weight;
            offers[i] = runs ? paths_extend(PATHS_METRIC, visit.distance, weight) : PATHS_UNREACHED;
        }
        if (LINKED || filter(graph, arcs, offers))
            make_offers(task, arcs, offers);
    }

    // Withdraws the offers that a plain load shows to be no better. Returns whether any is left.
    static SWG_DEVICE bool filter(const Args &graph, const paths_link (&arcs)[UNROLL], uint32_t (&offers)[UNROLL]) {
        uint32_t bounds[UNROLL];
        SWG_UNROLL
        for (uint32_t i = 0; i < UNROLL; i++)
            bounds[i] = offers[i] != PATHS_UNREACHED ? paths::load_distance_bound(graph, arcs[i].target) : 0;
        bool any_left = false;
        SWG_UNROLL
        for (uint32_t i = 0; i < UNROLL; i++) {
            any_left |= offers[i] < bounds[i];
            offers[i] = offers[i] < bounds[i] ? offers[i] : PATHS_UNREACHED;
        }
        return any_left;
    }

    // What the target's task will need is fetched during the atomic.
    static SWG_DEVICE void make_offers(swg::Task<PathsVisit> &task, const paths_link (&arcs)[UNROLL],
                                       const uint32_t (&offers)[UNROLL]) {
        const Args &graph = task.args;
        uint32_t before[UNROLL], firsts[UNROLL], ends[UNROLL];
        SWG_UNROLL
        for (uint32_t i = 0; i < UNROLL; i++) {
            const bool runs = offers[i] != PATHS_UNREACHED;
            before[i] = runs ? swg::fetch_min(graph.distances + arcs[i].target, offers[i]) : 0;
            if constexpr (LINKED) {
                if (runs)
                    paths::prefetch_links(graph, arcs[i]);
            } else {
                firsts[i] = runs ? paths::load_offset(graph, arcs[i].target) : 0;
                ends[i] = runs ? paths::load_offset(graph, arcs[i].target + 1) : 0;
            }
        }
        SWG_UNROLL
        for (uint32_t i = 0; i < UNROLL; i++) {
            const Payload next = LINKED ? Payload{arcs[i].target, offers[i], arcs[i].first, arcs[i].count}
                                        : Payload{arcs[i].target, offers[i], firsts[i], ends[i] - firsts[i]};
            if (offers[i] < before[i] && next.count != 0)
                task.spawn<PathsVisit>(next);
        }
    }
};
