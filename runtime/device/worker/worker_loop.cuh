// The worker loop: ask the policy for a turn, run it, hand what it spawned to the policy, and so on until the run is
// over. The whole warp makes each call.
//
//                .----------- settle: count the spawns, and policy.put ------------.
//                v                                                                 |
//     start --> ASKING --- policy.take grants a turn ---> RUNNING --- turn over ---'
//               |  | ^                                    batches, and the signals that they stage
//               |  | '-------- again, after a nap --------.
//               |  '--- nothing: policy.idle ---------> WAITING   idle in the ledger, after a few polls
//               v                                         |
//              LEFT <--- the run is over or stopped ------'       ASKING also leaves at the end of a slice
//
// Before it asks, a worker ties up loose ends: signals that overflowed their deque, and tasks to sift.
// A turn of wide tasks runs in teams.cuh. So does a worker that a neighbour calls, from ASKING, into its team.
#pragma once

#include <swingle/policy.cuh>

#include "runtime/device/worker/dependencies.cuh"
#include "runtime/device/worker/front.cuh"
#include "runtime/device/worker/hot_loop.cuh"
#include "runtime/device/worker/inlet.cuh"
#include "runtime/device/worker/ring_upkeep.cuh"
#include "runtime/device/worker/tenure.cuh"

namespace swg {

struct WorkerLoop {
    // A worker books itself idle only after this many empty polls, which keeps short waits off the ledger.
    static constexpr u32 GRACE_POLLS = 6;
    static_assert(GRACE_POLLS <= 16, "as Worker::busy_workers promises");
    // Its naps then grow by a step at each poll: a worker that has long been idle leaves the SM to the busy ones.
    static constexpr u32 NAP_STEP_NS = 16;
    static constexpr u32 LONGEST_NAP_NS = 2048;

    static constexpr u32 MOST_PATIENCE = 1U << 20;
    static_assert(ThisPolicy::patience <= MOST_PATIENCE,
                  "a worker that follows a counter keeps no watch, so that must be brief");

    Worker worker;
    ThisProgram::Totals &totals;
    ThisPolicy policy{};
    const u32 warp = worker.warp;
    TurnProgress turn{};
    detail::Meeting meeting{warp};
    Listener listener{};
    u32 last_watch = 0;
    u32 quiet_polls = 0;
    bool has_idled = false;

    enum class Next {
        LEAVE, // the run is over
        LEAD,  // a turn of wide tasks has begun
        SERVE  // a neighbour calls this warp into its team
    };

    // Runs narrow tasks until wide ones need this warp.
    SWG_DEVICE Next work() {
        for (;;) {
            if (__builtin_expect(has_loose_ends(), 0)) {
                tie_loose_ends();
            } else {
                if (!keeps_going())
                    return Next::LEAVE;
                if (is_called()) {
                    prepare_to_serve();
                    return Next::SERVE;
                }
                worker.team_warps = meeting.team.warps;
                worker.seen_ready = 0; // stale by now, and so needs no register during a turn
                const Turn granted = policy.take(worker);
                if (granted.queue == NO_QUEUE || __builtin_expect(must_sift(), 0)) {
                    if (!wait_if_dry())
                        return Next::LEAVE;
                    continue;
                }
                begin_turn(granted);
                if (width_at(turn.procedure()) > WARP_LANES)
                    return Next::LEAD;
                do
                    run_narrow_tasks();
                while (signals_renew_turn<false>());
            }
            end_turn();
        }
    }

    // So that the wait for a team is no part of the turn.
    SWG_DEVICE void restart_turn() {
        worker.now = shuffle(cycles(), 0);
        worker.activity().begin_turn();
    }

    SWG_DEVICE bool turn_goes_on() {
        return turn.is_on_front() ? turn.front_goes_on(worker)
                                  : turn.goes_on(worker, turn.queue, MEETS && meeting.is_called());
    }

    // Sends what the last tasks signalled. The successor of a task of a warp or more then counts like its spawn, and
    // may run in the same turn; narrower ones wait for the policy to gather a batch.
    template <bool IS_WIDE>
    SWG_DEVICE bool signals_renew_turn() {
        worker.activity().end_turn(turn.timed_procedure()); // a send may wait, which is not the procedure's time
        const bool combines = turn.runs_range() || (!IS_WIDE && batch_at(turn.procedure()) != 1);
        detail::SignalSender<IS_WIDE>{{worker.launch, &worker.own, warp}, meeting, worker.stacks, combines}.send_all(
            patience<IS_WIDE>());
        worker.activity().begin_turn();
        return DEQUES > QUEUES && (batch_at(turn.procedure()) == 1 || ThisPolicy::runs_ranges) &&
               !has_stacked_signals() && turn_goes_on();
    }

    SWG_DEVICE void end_turn() {
        settle(turn.tasks, turn.growth());
        if (MEETS)
            tenure().end_wish_if_due();
    }

    // Counts the turn's tasks, its last batch's spawns and what its signals released. Lane q does that for queue q.
    // Then gives the new tasks to the policy.
    SWG_DEVICE void settle(u32 tasks, u32 growth) {
        const u32 own_queue = folded(least(lane_index(), QUEUES - 1));
        const Deque deque = worker.deque(own_queue);
        const DequeCounts counts = *deque.counts;
        const u32 size = least(counts.top, deque.capacity);
        const u32 gained = size - counts.settled;
        const bool has_run = own_queue == turn.queue;
        sync_warp();
        if (lane_index() < QUEUES) {
            *deque.counts = {size, size};
            worker.own.growth[own_queue] += static_cast<u64>(static_cast<i32>(gained + (has_run ? growth : 0)));
            // A range's tasks count twice, which tells the host that they needed no deque.
            worker.own.tasks_run[own_queue] += has_run || own_queue == turn.procedure() ? tasks : 0;
        }
        sync_warp();
        worker.termination.balance += growth;
        if constexpr (detail::DEFERS)
            worker.shelves.each([&](u32 queue, const detail::Shelf & /*shelf*/) {
                if (const u32 added = worker.shelves.settle(queue))
                    worker.book(queue, added);
            });
        SWG_NO_UNROLL
        for (u32 grown = ballot(lane_index() < QUEUES && counts.top != counts.settled); grown != 0;
             grown &= grown - 1) {
            const u32 queue = folded(lowest_bit(grown));
            const u32 count = shuffle(gained, queue);
            if (const u32 overflow = shuffle(counts.top - size, queue); __builtin_expect(overflow != 0, 0)) {
                worker.book(queue, overflow);
                worker.stacks.settle(queue, overflow, ThisPolicy::stacks_in_pages);
            }
            if (count != 0) {
                worker.termination.balance += count;
                policy.put(worker, queue, count);
            }
        }
    }

    // Takes stock of the pages that a pause has left with this worker.
    SWG_DEVICE void enter() {
        detail::KeptMemory &kept = worker.own.kept;
        if (worker.pauses() == 0)
            return;
        if constexpr (detail::DEFERS)
            worker.shelves.set_limit(kept.shelves[lowest_bit(detail::RANKED_QUEUES)].limit);
        worker.stacks.filled = ballot(lane_index() < QUEUES && kept.stacks[least(lane_index(), QUEUES - 1)].size != 0) &
                               ~worker.launch.held;
        if (HAS_JOINS)
            kept.joins.count_in_use(detail::join_records(worker.launch, worker.own), true);
    }

    SWG_DEVICE void leave() {
        policy.flush(worker);
        if (HAS_JOINS)
            worker.own.kept.joins.count_in_use(detail::join_records(worker.launch, worker.own), false);
        worker.activity().finish();
        in_first_lane([&] {
            store_relaxed(worker.launch.marks + worker.index,
                          worker.termination.busy ? SWG_MARK_LEFT + 1 + turn.queue : 0);
        });
    }

private:
    static constexpr bool MEETS = TEAMS == Teams::MEETING;
    // Longer naps pay only beside the critical path of a program with counters.
    static constexpr bool DROWSES = !MEETS && !SERVICE && ThisPolicy::keeps_teams &&
                                    DEQUES > QUEUES + (HAS_JOINS ? 1 : 0);

    static constexpr u32 SIGNAL_DEQUES = ALL_LANES >> (WARP_LANES - DEQUES) & ~(TASK_QUEUES | RANGE_QUEUES);

    static constexpr u32 WIDEST_QUEUE = [] {
        u32 queue = 0;
        while (width_at(queue) != ThisProgram::widest)
            queue++;
        return queue;
    }();

    SWG_DEVICE bool keeps_going() {
        if (__builtin_expect(worker.stacks.filled != 0, 0))
            tend_stacks();
        worker.now = shuffle(cycles(), 0);
        return __builtin_expect(worker.now - last_watch < worker.launch.watch_cycles, 1) || keep_watch();
    }

    // take may have left tasks in a stack or on a shelf, and no turn. False when the run is over.
    SWG_DEVICE bool wait_if_dry() { return must_sift() || worker.stacks.filled != 0 || wait(); }

    SWG_DEVICE void begin_turn(Turn granted) {
        const bool is_on_front = detail::STARTS_EARLY && granted.queue == Worker::FRONT;
        if (is_on_front) // so that it gets the team of a whole block
            granted.queue = WIDEST_QUEUE;
        if (MEETS)
            tenure().fit_team_to(granted);
        wake();
        if (granted.queue != turn.queue || turn.is_on_front())
            worker.show_mark(granted.queue);
        if (QUEUES > 1) // where the policy may have taken long
            worker.now = shuffle(cycles(), 0);
        turn.begin(worker, granted, longest_turn());
        turn.front.is_on = is_on_front;
    }

    // Afterwards, only a deque that has tasks has a stack. So the policy need not look at stacks to find work.
    SWG_DEVICE void tend_stacks() {
        SWG_NO_UNROLL
        for (u32 left = worker.stacks.filled; left != 0; left &= left - 1) {
            const u32 queue = folded(lowest_bit(left));
            if (!ThisPolicy::stacks_in_pages)
                worker.spill_stack(queue);
            else if (any(worker.deque(queue).size() == 0))
                worker.stacks.pop(queue);
        }
    }

    SWG_DEVICE bool must_sift() const { return detail::DEFERS && (worker.shelves.due | worker.shelves.unsifted) != 0; }
    SWG_DEVICE bool has_stacked_signals() const { return (worker.stacks.filled & SIGNAL_DEQUES) != 0; }
    SWG_DEVICE bool has_loose_ends() const { return has_stacked_signals() || must_sift(); }

    // Either stages tasks, as a turn does that runs none.
    SWG_DEVICE void tie_loose_ends() {
        if (must_sift()) {
            policy.flush(worker);
            wake();
            detail::sift(worker);
        } else {
            wake();
            send_stacked_signals();
        }
        turn.tasks = turn.size = turn.first_size = 0;
    }

    // To the ledger, a page of signals that changes hands is a task. It ends here.
    SWG_DEVICE void send_stacked_signals() {
        const detail::SignalSender<false> sender{{worker.launch, &worker.own, warp}, meeting, worker.stacks, true};
        Deques::for_each([&](auto tag) {
            using S = typename decltype(tag)::Type;
            constexpr u32 DEQUE = queue_of<S>;
            if constexpr (DEQUE >= QUEUES) {
                while ((worker.stacks.filled >> DEQUE & 1) != 0) {
                    policy.offer_pages(worker, DEQUE);
                    sender.template send_page<S>();
                }
                u32 &adopted = worker.own.kept.stacks[DEQUE].note;
                worker.termination.balance -= once_per_warp([&] { return shared_exchange(&adopted, 0); });
            }
        });
    }

    SWG_DEVICE u32 longest_turn() const {
        static_assert(ThisPolicy::longest_turn <= 1U << 18, SWG_BRIEFLY "a policy's longest_turn may be 2^18 at most");
        return SERVICE || worker.launch.slice_ns != 0 ? least(worker.launch.watch_cycles, ThisPolicy::longest_turn)
                                                      : ThisPolicy::longest_turn;
    }

    // The task that a successor still waits for is likely as long as this worker's own.
    template <bool IS_WIDE>
    SWG_DEVICE u32 patience() const {
        constexpr u32 SHORT_TASK_BITS = 16;
        if (!MEETS || !IS_WIDE)
            return ThisPolicy::patience;
        const u32 times = 1 + ((shuffle(cycles(), 0) - worker.now) >> SHORT_TASK_BITS);
        return least(ThisPolicy::patience * least(times, 16U), MOST_PATIENCE);
    }

    SWG_DEVICE void run_narrow_tasks() {
        if constexpr (detail::STARTS_EARLY && TEAMS == Teams::NONE) {
            if (turn.is_on_front())
                return detail::run_front(worker, turn, totals);
        }
        const auto run = [&](auto tag) {
            using P = typename decltype(tag)::Type;
            if constexpr (!is_wide<P>)
                HotLoop<P>{worker, turn, meeting}.run(totals);
        };
        if constexpr (ThisPolicy::runs_ranges)
            Procedures::visit(turn.procedure(), run);
        else
            Queues::visit(turn.queue, run);
    }

    SWG_DEVICE detail::Tenure tenure() { return {worker, meeting, turn}; }

    SWG_DEVICE bool is_called() {
        if (!MEETS)
            return false;
        tenure().yield_if_due();
        return !meeting.leads && any(meeting.is_called());
    }

    // A member with nothing of its own to do may stay for good, so it books itself idle. Unless the policy keeps teams,
    // it may have tasks for this worker that the runtime cannot see.
    SWG_DEVICE void prepare_to_serve() {
        policy.flush(worker);
        stop_waiting();
        const bool has_work = !ThisPolicy::keeps_teams ||
                              (worker.deques(TASK_QUEUES | RANGE_QUEUES) | worker.stacks.filled) != 0 ||
                              (detail::DEFERS && any(worker.shelves.contents().count != 0));
        meeting.show_idle(!has_work);
        if (has_work)
            return meeting.wish_for({warp, 1});
        meeting.drop_wish();
        if (worker.termination.busy)
            worker.termination.rest();
    }

    // Takes in what the host has submitted. The host counts these tasks as it closes.
    SWG_DEVICE bool listen(bool is_busy) {
        const u32 count = listener.fetch(worker, is_busy);
        if (count == 0)
            return false;
        worker.shelves.unsifted |= 1U << listener.queue & detail::RANKED_QUEUES;
        wake();
        settle(0, 0);
        worker.termination.balance -= count;
        return true;
    }

    SWG_DEVICE bool try_to_listen() {
        if (!listener.try_to_begin<ThisPolicy>(worker))
            return false;
        policy.flush(worker);
        return true;
    }

    SWG_DEVICE void stop_waiting() {
        worker.activity().switch_to(SWG_DOING_SCHEDULING);
        if (listener.listens())
            listener.end(worker);
        worker.idle_polls = 0;
        quiet_polls = 0;
    }

    SWG_DEVICE void wake() {
        stop_waiting();
        if (MEETS)
            meeting.show_idle(false);
        worker.termination.wake();
    }

    SWG_DEVICE bool keep_watch() {
        constexpr u32 STANDBY_BITS = 19; // of the clock: how seldom the others see to the relay
        const bool stands_by = (worker.now ^ last_watch) >> STANDBY_BITS != 0;
        last_watch = worker.now;
        // A service whose workers are never idle must still take tasks in, but more slowly than it runs them.
        if (SERVICE && worker.idle_polls == 0 && !listener.listens() && worker.random(4) == 0 && try_to_listen() &&
            !listen(true))
            listener.end(worker);
        return !once_per_warp([&] {
            const Watchdog watchdog = worker.watchdog();
            if (worker.does_chores())
                watchdog.show_relay();
            if (worker.does_chores() || (stands_by && watchdog.takes_over_relay())) {
                watchdog.relay_host();
                if (SERVICE)
                    worker.termination.relay_close();
            }
            return watchdog.expired() || watchdog.slice_is_over();
        });
    }

    // One poll of an idle worker. False when the run is over.
    SWG_DEVICE bool wait() {
        worker.activity().switch_to(SWG_DOING_IDLE);
        if (MEETS) {
            meeting.drop_wish();
            meeting.show_idle(true);
        }
        if (SERVICE && !listener.listens() && worker.may_poll_shared())
            try_to_listen();
        if (!listener.listens())
            policy.idle(worker);
        else if (listen(false))
            return true;
        if (++worker.idle_polls < GRACE_POLLS)
            return true;
        if (worker.termination.busy)
            worker.termination.rest();
        if (listener.listens()) { // it does not nap, and learns of a stop as it keeps watch
            if (listener.has_listened_long(worker))
                listener.end(worker);
            return true;
        }
        if (once_per_warp([&] { return worker.watchdog().stopped(); }))
            return false;
        if (worker.idle_polls == 2 * GRACE_POLLS && !has_idled) {
            detail::prepare_own_pages(worker.launch, worker.index);
            has_idled = true;
        }
        if (worker.does_chores())
            worker.termination.audit(quiet_polls);
        if (detail::DEFERS && worker.does_chores()) // the others may be waiting for it
            return true;
        // One that is not lone polls at the cost of a neighbour's task, and is the last to be given any.
        const u32 drowsiness = DROWSES && worker.index >= worker.lone_teams(0) ? 2 : 1;
        doze(least(worker.idle_polls - GRACE_POLLS, LONGEST_NAP_NS / NAP_STEP_NS / drowsiness) * NAP_STEP_NS *
             drowsiness * drowsiness);
        return true;
    }

    SWG_DEVICE void doze(u32 nanoseconds) const {
        if constexpr (MEETS) {
            constexpr u32 WINK_NS = 128;
            for (u32 slept = 0; slept < nanoseconds && !any(meeting.lane_sees_rival()); slept += WINK_NS)
                nap(WINK_NS);
        } else {
            nap(nanoseconds);
        }
    }
};

} // namespace swg
