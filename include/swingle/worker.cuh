// What a policy has to work with. <swingle/policy.cuh> includes this.
//
// A worker is one warp. For each queue it has a deque in shared memory: it runs tasks from the top, and what they spawn
// lands there. All workers share each queue's backlog in global memory, which holds the initial tasks and whatever did
// not fit a deque. A policy moves tasks between these, the rings that it asked for, and containers of its own.
#pragma once

#include "queue/initial_tasks.cuh"
#include "queue/range_board.cuh"
#include "queue/ring.cuh"
#include "runtime/device/core/watchdog.cuh"
#include "runtime/device/profile/activity.cuh"
#include "runtime/device/worker/shelves.cuh"
#include "runtime/device/worker/termination.cuh"

namespace swg {

// Queue i holds the tasks of procedure i. After those come the queues of ranges. A set of queues has a bit for each.
constexpr u32 PROCEDURES = Procedures::size;
constexpr u32 TASK_QUEUES = ALL_LANES >> (WARP_LANES - PROCEDURES);
constexpr u32 RANGE_QUEUES = ALL_LANES >> (WARP_LANES - QUEUES) & ~TASK_QUEUES;

// The whole warp makes each call, except where it says "any lane".
struct Worker {
    const swg_launch &launch; // the runtime's
    WorkerMemory &own;        // the runtime's
    const u32 index;
    const u32 warp;                  // the runtime's: in the block
    u32 random_state;                // the runtime's
    const bool may_serve_for_good;   // the runtime's: as a team's member, so no initial tasks are set aside for it
    u32 now = 0;                     // the SM's clock as take is called
    u32 idle_polls = 0;              // calls of take that have found nothing, since one that did
    u32 team_warps = 0;              // of the team that it leads, if any
    Termination termination{launch}; // the runtime's
    detail::Stacks stacks{launch, own};
    mutable detail::Shelves shelves{launch, own};
    bool front_has_ended = false; // the runtime's
    mutable i32 seen_ready = 0;   // the runtime's: lane q, what backlogs has just read of queue q

    // ---- Facts: any lane ----

    SWG_DEVICE u32 workers() const { return launch.workers; }
    SWG_DEVICE u32 pauses() const { return launch.resumes; } // of this run so far
    SWG_DEVICE u32 multiprocessors() const { return launch.multiprocessors; }
    static SWG_DEVICE u32 multiprocessor() { return multiprocessor_index(); } // the device's own number for it
    SWG_DEVICE void *global_memory() const { return launch.policy_memory; }
    SWG_DEVICE void *block_memory() const { return &worker_memory(launch, BLOCK_WORKERS); }
    // One of BULLETINS quads of global memory, far apart, that are zero at the start of each run.
    static constexpr u32 BULLETINS = SWG_BULLETINS;
    SWG_DEVICE u32 *bulletin(u32 nth) const { return &launch.run->lines.bulletins[nth].value; }
    // One worker does. Its block is the last to get tasks, and it is never the member of an idle team.
    SWG_DEVICE bool does_chores() const { return index == (TEAMS == Teams::NONE ? workers() : block_count()) - 1; }
    // A hint: the workers that have had tasks within their last few polls, 16 at most. Let only one ask.
    SWG_DEVICE u32 busy_workers() const { return termination.busy_workers(); }
    SWG_DEVICE Watchdog watchdog() const { return {launch}; }
    SWG_DEVICE Activity activity() const { return {launch, own}; } // the runtime's

    // How many of the queue's tasks run at once, on how many warps, and how many quads each takes.
    static SWG_DEVICE constexpr u32 batch(u32 queue) { return batch_at(queue); }
    static SWG_DEVICE constexpr u32 warps(u32 queue) {
        return ask<u32>(queue, [](auto tag) { return divide_up(decltype(tag)::Type::width, WARP_LANES); });
    }
    static SWG_DEVICE constexpr u32 quads(u32 queue) { return quads_at(folded(queue)); }

    // The queue of tasks that a queue of ranges belongs to. A queue of tasks gives itself.
    static SWG_DEVICE constexpr u32 procedure(u32 queue) { return detail::procedure_at(queue); }

    // What the procedure declares; see swg::Procedure. Without a priority, a task has the last: ~0U. A node of a graph
    // has one from 0 to 31, by its rank.
    static SWG_DEVICE constexpr u32 weight(u32 queue) {
        return ask<u32>(queue, [](auto tag) { return decltype(tag)::Type::weight; });
    }
    static SWG_DEVICE constexpr bool is_dependent(u32 queue) {
        return ask<bool>(queue, [](auto tag) { return decltype(tag)::Type::dependent; });
    }
    static SWG_DEVICE constexpr bool has_priorities(u32 queue) {
        return (detail::GRAPHS && queue < PROCEDURES) ||
               ask<bool>(queue, [](auto tag) { return has_priority<typename decltype(tag)::Type>; });
    }
    static SWG_DEVICE u32 priority(u32 queue, const Quad *task) {
        return ask<u32>(queue, [&](auto tag) {
            using P = typename decltype(tag)::Type;
            if (detail::node_in<P>(task) != detail::NO_NODE)
                return detail::node_word<P>(task) >> SWG_NODE_BITS;
            if constexpr (has_priority<P>)
                return P::priority(load_payload<P>(task));
            else
                return ~0U;
        });
    }

    // Whether to look at a word that all workers share. Idle ones look seldom: together they would ask for it faster
    // than it can be served, and the queue of their loads would stall every other access to memory.
    SWG_DEVICE bool may_poll_shared() const { return idle_polls == 0 || (idle_polls + index) % 16 == 0; }

    // A seeded draw below `bound`, the same in every lane.
    SWG_DEVICE u32 random(u32 bound) {
        random_state = random_state * 1664525U + 1013904223U;
        return static_cast<u32>(u64{random_state} * bound >> 32);
    }

    SWG_DEVICE void count_handovers(u32 count) const {
        in_first_lane([&] {
            own.handovers += count;
            activity().hand_over(count);
        });
    }

    // ---- Placement: any lane ----
    //
    // The device has room for so many teams of a queue's width at once, each with a worker that is meant to lead it.
    // They are numbered so that the first lie on different multiprocessors. For narrow tasks, every worker is one.

    static constexpr u32 NO_TEAM = ~0U;

    SWG_DEVICE u32 teams(u32 queue) const {
        return TEAMS == Teams::MEETING ? block_count() * by_warps(queue, [](u32 size) { return BLOCK_WARPS / size; })
                                       : workers();
    }

    // How many of the first teams have a multiprocessor's schedulers to themselves.
    SWG_DEVICE u32 lone_teams(u32 queue) const {
        const u32 each = by_warps(queue, [](u32 size) { return greatest(SCHEDULERS / size, 1U); });
        return least(multiprocessors() * each, teams(queue));
    }

    SWG_DEVICE u32 leader(u32 queue, u32 team) const {
        if (TEAMS != Teams::MEETING)
            return team;
        const u32 group_bits = by_warps(queue, [](u32 size) { return side_by_side(size) / 2; });
        const u32 group = team >> group_bits;
        const auto row = static_cast<u32>(u64{group} * launch.block_reciprocal >> 31);
        const u32 in_block = (row << group_bits) + team - (group << group_bits);
        return (in_block * warps(procedure(queue)) - row) * block_count() + group;
    }

    // The team that this worker is meant to lead, or NO_TEAM.
    SWG_DEVICE u32 team(u32 queue) const {
        if (TEAMS != Teams::MEETING)
            return index;
        return by_warps(queue, [&](u32 size) {
            const u32 group = side_by_side(size);
            const u32 block = index - warp * block_count();
            return is_meant_to_lead(size) ? (warp / size / group * block_count() + block) * group + warp / size % group
                                          : NO_TEAM;
        });
    }

    // The queues for which it has such a team.
    SWG_DEVICE u32 queues_to_lead() const {
        u32 queues = 0;
        Queues::for_each([&](auto tag) {
            constexpr u32 QUEUE = queue_of<typename decltype(tag)::Type>;
            constexpr u32 SIZE = warps(procedure(QUEUE));
            queues |= TEAMS != Teams::MEETING || is_meant_to_lead(SIZE) ? 1U << QUEUE : 0;
        });
        return queues;
    }

    // A hint that the queue's tasks could start with no wait for busy neighbours.
    SWG_DEVICE bool team_is_ready(u32 queue) const {
        if (TEAMS != Teams::MEETING || warps(procedure(queue)) == 1 || warps(procedure(queue)) == team_warps)
            return true;
        const u32 ready = shared_load_relaxed(&swg::block_memory().room.idle) | 1U << warp;
        return (by_warps(queue, [&](u32 size) { return detail::Stretch::around(warp, size).bits(); }) & ~ready) == 0;
    }

    // The whole warp. A hint that a neighbour waits to form a team with this worker.
    SWG_DEVICE bool is_wanted() const {
        using Room = detail::MeetingRoom;
        if (TEAMS != Teams::MEETING)
            return false;
        const u32 wish = swg::block_memory().room.lane_wish();
        return any(lane_index() != warp && Room::is_for_team(wish) && (Room::wished_warps(wish) >> warp & 1) != 0);
    }

    // ---- The worker's deques ----

    SWG_DEVICE Deque deque(u32 queue) const { return deque_at(launch, own, folded(queue)); }

    // Those of the queues whose deque has tasks.
    SWG_DEVICE u32 deques(u32 among = TASK_QUEUES) const {
        return ballot(is_among(among) && own.deques[folded(lane_index())].top != 0);
    }

    // ---- The backlogs ----

    // Those of the queues with initial tasks that this worker may take.
    SWG_DEVICE u32 initial_tasks(u32 among = TASK_QUEUES) const {
        return ballot(is_among(among) && initial(lane_index()).may_remain());
    }

    // Those of the queues whose backlog seems to have tasks, initial ones included. An idle worker does not always
    // look.
    SWG_DEVICE u32 backlogs(u32 among = TASK_QUEUES) const {
        if (among == 0 || !may_poll_shared())
            return 0;
        const bool looks = is_among(among & ~launch.held);
        const bool has_initial = looks && initial(lane_index()).may_remain();
        seen_ready = looks && !has_initial ? backlog(lane_index()).ready() : 0;
        return ballot(has_initial || seen_ready > 0);
    }

    // Moves a fair share of the backlog's oldest tasks into the empty deque, the oldest on top. Returns how many. With
    // `spills_first`, spilled tasks go before initial ones, so that they do not pile up behind them.
    SWG_DEVICE u32 refill(u32 queue, bool spills_first = false) const {
        const Deque into = deque(queue);
        shelves.unsifted |= 1U << queue & detail::RANKED_QUEUES;
        const bool has_initial = initial(queue).may_remain();
        const bool looks = !has_initial || (spills_first && own.high_water[queue] != 0);
        const i32 seen = shuffle(seen_ready, queue); // which saves a trip to memory
        seen_ready = 0;
        const i32 ready = seen > 0 ? seen : once_per_warp([&] { return looks ? backlog(queue).ready() : 0; });
        if (ready <= 0)
            return has_initial ? initial(queue).take(into, index) : 0;
        const u32 fair = least(static_cast<u32>(ready) / workers(), into.capacity / 4);
        const u32 batches = greatest(fair / batch(queue), 1U);
        return backlog(queue).take(into, least(batches * batch(queue), into.capacity), supplier(queue));
    }

    // The same from an even, fixed split of the initial tasks. A policy takes all of them this way, or none.
    SWG_DEVICE u32 refill_from_own_split(u32 queue) const {
        shelves.unsifted |= 1U << queue & detail::RANKED_QUEUES;
        return initial(queue).take_fixed(deque(queue), index);
    }

    // Moves `count` tasks, from the deque's slot `first` up, to the end of the backlog. A full one fails the run.
    SWG_DEVICE void spill(u32 queue, u32 first, u32 count) const {
        const Deque from = deque(queue);
        append(queue, from.slot(first), count);
        from.remove(first, count);
    }

    // ---- Whole pages, for a policy that stacks_in_pages ----

    // Takes a page off the stack for each of these lanes, and returns this lane's. There must be so many to spare.
    SWG_DEVICE u32 detach_pages(u32 deque, u32 lanes) {
        termination.balance += deque >= QUEUES ? count_bits(lanes) : 0; // see send_stacked_signals
        const u32 page = stacks.of(deque).detach(lanes).page;
        stacks.note(deque);
        return page;
    }

    // Takes a page that another worker has detached, while that deque and its stack are empty. Some of its tasks move
    // to the deque at once.
    SWG_DEVICE void adopt_page(u32 deque, u32 page) {
        stacks.of(deque).adopt(page);
        stacks.note(deque);
        if (DEQUES == QUEUES || deque < QUEUES)
            stacks.pop(folded(deque));
        else
            in_first_lane([&] { own.kept.stacks[deque].note++; });
    }

    // ---- Ranges, for a policy that runs_ranges ----

    // How many parts the top range of the deque could be cut into: its batches, up to about a million.
    SWG_DEVICE u32 pieces(u32 queue) const { return shuffle(top_pieces(queue).count(), 0); }

    // Cuts the top range into so many even ones: at most 32, its pieces, and what the deque has room for.
    SWG_DEVICE void split(u32 queue, u32 parts) {
        const Deque ranges = deque(queue);
        const u32 top = ranges.size() - 1;
        const detail::Span part = top_pieces(queue).part(least(lane_index(), parts - 1), parts).span;
        count_ranges(queue, parts - 1);
        sync_warp();
        if (lane_index() < parts) {
            if (lane_index() != 0)
                copy_quads(ranges.slot(top + lane_index()) + 1, ranges.slot(top) + 1, ranges.quads - 1);
            part.store(ranges.slot(top + lane_index()));
        }
        reconverge();
        ranges.resize(top + parts);
    }

    // Moves the top range, but for its first `kept` pieces, of which there is at least one, to the queue's board, where
    // all workers can claim from it. False if the board is full.
    SWG_DEVICE bool announce(u32 queue, u32 kept) {
        const Deque ranges = deque(queue);
        Quad *top = ranges.slot(ranges.size() - 1);
        const detail::Pieces all = top_pieces(queue);
        const detail::Pieces rest{all.between(kept, all.count()), all.shift};
        termination.wake(); // see count_ranges
        const bool is_small = shuffle(rest.count(), 0) <= lone_teams(queue);
        if (!(is_small && board(queue).announce_at(COMMON_PLACE, rest, top, ranges.quads)) &&
            !board(queue).spread(rest, top, ranges.quads, places(queue)))
            return false;
        count_ranges(queue, shuffle(rest.count(), 0));
        in_first_lane([&] { all.between(0, kept).store(top); });
        return true;
    }

    // A range with no more pieces than there are lone teams goes here, if the place is free. Few should look at it.
    static constexpr u32 COMMON_PLACE = SWG_RANGE_PLACES;

    // Any lane. A hint: the pieces at the common place of the board, or at one below places(queue).
    SWG_DEVICE u32 announced(u32 queue, u32 place) const { return board(queue).left(place); }

    static constexpr u32 MOST_CLAIMED = 1U << 12; // pieces; or late claims together could wrap a place's count

    // Adds up to `most` pieces, as one range, from a place that has just shown some to the deque. It needs a free slot
    // once meanwhile() has returned, which is called while the claim is on its way.
    template <class Meanwhile>
    SWG_DEVICE bool claim(u32 queue, u32 place, u32 most, Meanwhile meanwhile) {
        const u32 claimed = board(queue).claim(place, least(most, MOST_CLAIMED), deque(queue), meanwhile);
        if (claimed != 0)
            count_ranges(queue, 1 - claimed);
        return claimed != 0;
    }

    // A power of two, and no more than there are teams.
    SWG_DEVICE u32 places(u32 queue) const { return 1U << highest_bit(least<u32>(teams(queue), SWG_RANGE_PLACES)); }

    // ---- The rings that the policy asked for, first in and first out ----

    // Moves the top `count` tasks of the deque, each to ring choose(task, i), where i counts them from the oldest.
    template <class Choose>
    SWG_DEVICE void send(u32 queue, u32 count, Choose choose) const {
        const Deque from = deque(queue);
        const u32 first = from.size() - count;
        SWG_NO_UNROLL
        for (u32 round = 0; round < count; round += WARP_LANES) {
            const u32 i = round + lane_index();
            const Quad *task = from.slot(first + least(i, count - 1));
            const u32 chosen = choose(task, least(i, count - 1));
            reconverge();
            const Ring ring = own_ring(queue, chosen);
            const u32 length =
                ring.put_each(lanes_alike(i < count ? chosen : ~0U), i < count ? task : nullptr, supplier(queue));
            if (!note_length(queue, greatest_in_warp(length), ring.capacity))
                break;
        }
        from.resize(first);
    }

    // Any lane. A hint that receive would find something.
    SWG_DEVICE bool ring_has_tasks(u32 queue, u32 ring) const { return own_ring(queue, ring).ready() > 0; }

    // Any lane. A hint that the ring holds over a quarter of its fair share.
    SWG_DEVICE bool ring_is_crowded(u32 queue, u32 ring) const {
        return own_ring(queue, ring).ready() > static_cast<i32>(launch.policy_rings[folded(queue)].fair_share / 4);
    }

    // Moves up to `wanted` of the ring's oldest tasks into the empty deque, the oldest on top. Returns how many.
    SWG_DEVICE u32 receive(u32 queue, u32 ring, u32 wanted) const {
        return own_ring(queue, ring).take(deque(queue), least(wanted, deque(queue).capacity), supplier(queue));
    }

    // ---- A graph's front, for a policy that starts_nodes_early ----

    // In place of a queue: a turn in which the worker claims batches of nodes and runs them, each once it is ready. It
    // ends as a deque gains a task, as the front's width changes, or after the turn's cycles.
    static constexpr u32 FRONT = NO_QUEUE - 1;

    // Whether take may name the FRONT, which in time one worker must. If there are wide tasks, one in each block may.
    SWG_DEVICE bool may_claim_nodes() const {
        return launch.graph.batch_count != 0 && !front_has_ended && (TEAMS == Teams::NONE || warp == 0);
    }

    // A hint: how many batches could run at once where the front now stands.
    SWG_DEVICE u32 front_width() const {
        const u32 *copy = &launch.run->lines.front_widenings[index % WARP_LANES].value;
        return launch.graph.first_width + once_per_warp([&] { return load_relaxed(copy); });
    }

    // ---- The runtime's ----

    // Tells the host which procedure to name, should this worker never return.
    SWG_DEVICE void show_mark(u32 queue) const {
        in_first_lane([&] { store_relaxed(launch.marks + index, 1 + queue); });
    }

    SWG_DEVICE bool is_held(u32 queue) const { return (launch.held >> queue & 1) != 0; }

    // Moves the stack to the backlog.
    SWG_DEVICE void spill_stack(u32 queue) {
        for (bool fits = true; (stacks.filled >> queue & 1) != 0;)
            stacks.consume_page(queue,
                                [&](const Quad *tasks, u32 count) { fits = fits && append(queue, tasks, count); });
    }

    // `change` is spawned minus run, and signed. Held tasks do not keep the kernel from ending.
    SWG_DEVICE void book(u32 queue, u32 change) {
        termination.balance += is_held(queue) ? 0 : change;
        in_first_lane([&] { own.growth[folded(queue)] += static_cast<u64>(static_cast<i32>(change)); });
    }

private:
    static constexpr u32 SCHEDULERS = 4; // of a multiprocessor; the warps of a block go round them

    // question(the warps of a team), where that is a constant: a division by a variable takes dozens of instructions.
    template <class Question>
    static SWG_DEVICE u32 by_warps(u32 queue, Question question) {
        return ask<u32, Procedures>(
            procedure(queue), [&](auto tag) { return question(divide_up(decltype(tag)::Type::width, WARP_LANES)); });
    }

    SWG_DEVICE bool is_meant_to_lead(u32 size) const {
        return size == 1 || (warp % size == 0 && warp + size <= BLOCK_WARPS);
    }

    // So many neighbouring teams of a block lie on different schedulers: 1, 2 or 4.
    static SWG_DEVICE constexpr u32 side_by_side(u32 size) {
        const u32 teams = BLOCK_WARPS / size;
        return size == 1 && teams % 4 == 0 ? 4 : size <= 2 && teams % 2 == 0 ? 2 : 1;
    }

    // To the ledger, each piece on a board is a range, and to cut a range is to spawn some. As before any spawn, the
    // worker must be booked busy before another can see them.
    SWG_DEVICE void count_ranges(u32 queue, u32 change) {
        termination.wake();
        book(queue, change);
    }

    SWG_DEVICE detail::RangeBoard board(u32 queue) const {
        return {launch.range_boards + (queue - PROCEDURES) * (SWG_RANGE_PLACES + 1)};
    }
    SWG_DEVICE detail::Pieces top_pieces(u32 queue) const {
        return detail::Pieces::of(detail::Span::of(deque(queue).slot(deque(queue).size() - 1)),
                                  batch(procedure(queue)));
    }

    static SWG_DEVICE bool is_among(u32 queues) { return (queues >> lane_index() & 1) != 0; }

    SWG_DEVICE detail::Supplier supplier(u32 queue) const { return {launch, folded(queue)}; }
    SWG_DEVICE Ring ring_in(const swg_ring_storage &storage, u32 queue, u32 ring) const {
        return detail::ring_at(launch, storage, folded(queue), ring);
    }
    SWG_DEVICE Ring backlog(u32 queue) const { return ring_in(launch.queues[folded(queue)].ring, queue, 0); }
    SWG_DEVICE Ring own_ring(u32 queue, u32 ring) const {
        return ring_in(launch.policy_rings[folded(queue)], queue, ring);
    }
    SWG_DEVICE InitialTasks initial(u32 queue) const {
        return {launch.queues[folded(queue)].initial, launch.run->lines.cursors[folded(queue)],
                &own.initial_passed[folded(queue)], may_serve_for_good ? 0 : workers()};
    }

    // Ring::put on the backlog. If that is full, fails the run and returns false.
    SWG_DEVICE bool append(u32 queue, const Quad *tasks, u32 count) const {
        const Ring ring = backlog(queue);
        return note_length(queue, ring.put(tasks, count, supplier(queue)), ring.capacity);
    }

    SWG_DEVICE bool note_length(u32 queue, u32 length, u32 capacity) const {
        if (lane_index() == 0) {
            if (length <= capacity)
                own.high_water[queue] = greatest(own.high_water[queue], length);
            else
                watchdog().fail(SWG_FAILURE_RING_FULL, queue, static_cast<i32>(capacity));
        }
        sync_warp(); // every lane reads the mark
        return length <= capacity;
    }
};

} // namespace swg
