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
#pragma once

#include <swingle/policy.cuh>

#include "runtime/device/worker/dependencies.cuh"
#include "runtime/device/worker/hot_loop.cuh"
#include "runtime/device/worker/inlet.cuh"
#include "runtime/device/worker/meeting.cuh"
#include "runtime/device/worker/termination.cuh"
#include "runtime/device/worker/turn.cuh"
#include "runtime/device/worker/unfolding.cuh"

namespace swg {

struct WorkerLoop {
    static constexpr u32 LONG_TASK_CYCLES = 1U << 22;
    // A worker books itself idle only after this many empty polls, which keeps short waits off the ledger.
    static constexpr u32 GRACE_POLLS = 6;
    // Its naps then grow by a step at each poll: a worker that has long been idle leaves the SM to the busy ones.
    static constexpr u32 NAP_STEP_NS = 16;
    static constexpr u32 LONGEST_NAP_NS = 2048;

    static_assert(ThisPolicy::patience <= 1U << 20,
                  "a worker that follows a counter keeps no watch, so that must be brief");

    Worker worker;
    const u32 warp;
    ThisProgram::Totals &totals;
    ThisPolicy policy{};
    Termination termination{worker.launch};
    TurnProgress turn{NO_QUEUE, 0, 0, 0, 0, 0};
    Listener listener{};
    u32 last_watch = 0;
    u32 quiet_polls = 0;

    // Runs narrow tasks until a wide one needs this warp. Returns the queue if a turn of its own has begun there,
    // CALLED if the task is a neighbour's, and NO_QUEUE when the run is over.
    static constexpr u32 CALLED = NO_QUEUE - 1;
    SWG_DEVICE u32 work() {
        for (;;) {
            worker.now = shuffle(cycles(), 0);
            if (worker.now - last_watch >= worker.launch.watch_cycles && !keep_watch())
                return NO_QUEUE;
            if (TEAMS == Teams::MEETING && any(Meeting{warp}.is_called())) {
                policy.flush(worker);
                wake();
                return CALLED;
            }

            const Turn granted = policy.take(worker);
            if (granted.queue == NO_QUEUE) {
                if (!wait())
                    return NO_QUEUE;
                continue;
            }
            wake();
            mark(granted.queue);
            turn.begin(worker, granted, worker.launch.watch_cycles);
            if (width_at(granted.queue) > WARP_LANES)
                return granted.queue;
            do
                run_narrow_tasks();
            while (signals_renew_turn());
            count_turn();
            settle();
        }
    }

    // Sends what the last tasks signalled. A warp that may be called to a meeting waits for no successor.
    SWG_DEVICE void signal() const {
        send_signals({worker.launch, &worker.own, warp}, TEAMS == Teams::MEETING ? 0 : ThisPolicy::patience);
    }

    // Signals. The successor of a task of a warp or more then counts like its spawn, and may run in the same turn;
    // narrower ones wait for the policy to gather a batch.
    SWG_DEVICE bool signals_renew_turn() {
        worker.activity().end_turn(turn.queue); // a send may wait, which is not the procedure's time
        signal();
        worker.activity().begin_turn();
        return DEQUES > QUEUES && batch_at(turn.queue) == 1 && turn.goes_on(worker, turn.queue, warp);
    }

    SWG_DEVICE void count_turn() {
        book(turn.queue, turn.growth());
        if (lane_index() == 0)
            worker.own.tasks_run[folded(turn.queue)] += turn.tasks;
    }

    // Counts the last batch's spawns, and the tasks that its signals released, and gives them to the policy.
    SWG_DEVICE void settle() {
        SWG_NO_UNROLL
        for (u32 grown = ballot(lane_sees_spawns(worker)); grown != 0; grown &= grown - 1) {
            const u32 queue = folded(lowest_bit(grown));
            const Deque deque = worker.deque(queue);
            const DequeCounts counts = *deque.counts;
            const u32 size = least(counts.top, deque.capacity);
            deque.resize(size);
            book(queue, size - counts.settled);
            if (is_held(queue))
                worker.spill(queue, 0, size);
            else if (size != counts.settled)
                policy.put(worker, queue, size - counts.settled);
            if (counts.top > deque.capacity)
                book(queue,
                     overflow_at(worker.launch, worker.own, queue).drain([&](u32 count, u32 rank, const Quad *task) {
                         return worker.append(queue, count, rank, [&](u32) { return task; });
                     }));
        }
    }

    // Tells the host which procedure to name, should this worker never return.
    SWG_DEVICE void mark(u32 queue) {
        if (queue != turn.queue && lane_index() == 0)
            store_relaxed(worker.launch.marks + worker.index, 1 + queue);
        turn.queue = queue;
    }

    SWG_DEVICE void leave() {
        policy.flush(worker);
        worker.activity().finish();
        if (lane_index() == 0)
            store_relaxed(worker.launch.marks + worker.index, termination.busy ? SWG_MARK_LEFT + 1 + turn.queue : 0);
    }

private:
    SWG_DEVICE void run_narrow_tasks() {
        Queues::visit(turn.queue, [&](auto tag) {
            using P = typename decltype(tag)::Type;
            if constexpr (!is_wide<P>)
                HotLoop<P>{worker, turn, warp}.run(totals);
        });
    }

    SWG_DEVICE bool is_held(u32 queue) const { return (worker.launch.held >> queue & 1) != 0; }

    // `change` is spawned minus run, and signed. Held tasks do not keep the kernel from ending.
    SWG_DEVICE void book(u32 queue, u32 change) {
        termination.balance += is_held(queue) ? 0 : change;
        if (lane_index() == 0)
            worker.own.growth[folded(queue)] += static_cast<u64>(static_cast<i32>(change));
    }

    // Takes in what the host has submitted. The host counts these tasks as it closes.
    SWG_DEVICE bool listen(bool is_busy) {
        const u32 count = listener.fetch(worker, is_busy);
        if (count == 0)
            return false;
        wake();
        settle();
        termination.balance -= count;
        return true;
    }

    SWG_DEVICE bool try_to_listen() {
        if (!listener.try_to_begin<ThisPolicy>(worker))
            return false;
        policy.flush(worker);
        return true;
    }

    SWG_DEVICE void wake() {
        worker.activity().switch_to(SWG_DOING_SCHEDULING);
        if (listener.listens())
            listener.end(worker);
        worker.idle_polls = 0;
        quiet_polls = 0;
        termination.wake();
    }

    SWG_DEVICE bool keep_watch() {
        // The one worker that relays may be in a long task. After one of its own, any worker can afford to.
        const bool relays = worker.index == worker.workers() - 1 || worker.now - last_watch >= LONG_TASK_CYCLES;
        last_watch = worker.now;
        // A service whose workers are never idle must still take tasks in, but more slowly than it runs them.
        if (SERVICE && worker.idle_polls == 0 && !listener.listens() && worker.random(4) == 0 && try_to_listen() &&
            !listen(true))
            listener.end(worker);
        return !once_per_warp([&] {
            if (relays)
                worker.watchdog().relay_host();
            if (relays && SERVICE)
                termination.relay_close();
            return worker.watchdog().expired() || worker.watchdog().slice_is_over();
        });
    }

    // One poll of an idle worker. False when the run is over.
    SWG_DEVICE bool wait() {
        worker.activity().switch_to(SWG_DOING_IDLE);
        if (SERVICE && !listener.listens() && worker.may_poll_shared())
            try_to_listen();
        if (!listener.listens())
            policy.idle(worker);
        else if (listen(false))
            return true;
        if (++worker.idle_polls < GRACE_POLLS)
            return true;
        if (termination.busy)
            termination.rest();
        if (listener.listens()) { // it does not nap, and learns of a stop as it keeps watch
            if (listener.has_listened_long(worker))
                listener.end(worker);
            return true;
        }
        if (once_per_warp([&] { return worker.watchdog().stopped(); }))
            return false;
        if (worker.index == worker.workers() - 1)
            termination.audit(quiet_polls);
        doze(least(worker.idle_polls - GRACE_POLLS, LONGEST_NAP_NS / NAP_STEP_NS) * NAP_STEP_NS);
        return true;
    }

    SWG_DEVICE void doze(u32 nanoseconds) const {
        if constexpr (TEAMS == Teams::MEETING) {
            constexpr u32 WINK_NS = 128;
            for (u32 slept = 0; slept < nanoseconds && !any(Meeting{warp}.is_called()); slept += WINK_NS)
                nap(WINK_NS);
        } else {
            nap(nanoseconds);
        }
    }
};

} // namespace swg
