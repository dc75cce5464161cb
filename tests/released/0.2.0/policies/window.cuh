// Tasks within a sliding window of priorities are left to steal; later ones wait until it has nearly run dry.
//
// A later task waits on the shelf of the worker that spawned it. So no task costs a global atomic, and when the window
// moves, the new work is already spread. Each move leaves workers starving for a while, and a wide window wastes work
// that order would have saved. So the width follows how long a window lasts: it grows while windows run dry too soon,
// and shrinks when they have work for too long.
//
// All that workers share here is a hint, and so relaxed. A stale one only bends the order.
#pragma once

#include "schedulers/steal.cuh"

namespace swg {

struct Window : BasicSteal<true> {
    SWG_TUNABLE(aim, 150000, 10000, 4000000, "cycles that a window of short tasks should last");
    SWG_TUNABLE(dregs, 4, 1, 65536, "a window is nearly dry once its busy workers have fallen to one in so many");

    static constexpr bool defers_late_tasks = true;

    SWG_DEVICE Turn take(Worker &worker) {
        longest_step = greatest(longest_step, last_take == 0 ? 0 : worker.now - last_take);
        last_take = worker.now | 1;
        const bool looks = worker.idle_polls != 0 || worker.now - last_look >= INTERVAL || last_look == 0;
        const u32 seen = looks ? load_relaxed(notice(worker, worker.index) + LAST) : 0; // not waited for until below
        Turn turn = BasicSteal::take(worker);
        turn.cycles = least(turn.cycles, INTERVAL);
        if (!looks)
            return turn;
        last_look = worker.now | 1;
        u32 shown = shuffle(seen, 0);
        if (shown != last)
            follow(worker, shown);
        report_shelves(worker);
        if (worker.does_chores())
            shown = shuffle(steer(worker, turn.queue == NO_QUEUE && worker.idle_polls >= RESTED), 0);
        if (shown != last)
            follow(worker, shown);
        return turn;
    }

private:
    static constexpr u32 INTERVAL = 1U << 15;            // cycles between a busy worker's looks
    static constexpr u32 SETTLING = 1U << 13;            // cycles in which idle workers notice a move
    static constexpr u32 RESTED = 16;                    // idle polls after which a worker is not among the busy
    static constexpr u32 STEPS = 4;                      // of the longest, that a window should last besides
    static constexpr u32 PATIENCE = EMULATED ? 32 : 512; // aims, or slices, after which even a busy window moves
    static constexpr u32 NONE = ~0U;

    u32 last = 0; // the window's last priority
    u32 last_look = 0;
    u32 last_take = 0;
    u32 longest_step = 0; // cycles from one take to the next, in this window: a long task, or a large shelf to sift
    u32 reported = 0;     // tasks on the shelves, as of the last report in this window

    // Only in the worker that does the chores:
    u32 opened = 0;     // when the window moved
    u32 peak = 0;       // of the busy workers since then
    u32 stragglers = 0; // workers that were still busy when the window last gave up on them

    // ---- The bulletins: 32 copies of a notice to all workers, and 32 reports from them ----

    enum { LAST, WIDTH, PAUSES }; // of the run, as the window moved
    enum { LOWEST, ALIKE, STEP_INVERTED };

    static SWG_DEVICE u32 *notice(const Worker &worker, u32 nth) { return worker.bulletin(nth % WARP_LANES); }
    static SWG_DEVICE u32 *report(const Worker &worker, u32 nth) {
        return worker.bulletin(WARP_LANES + nth % WARP_LANES);
    }

    SWG_DEVICE void follow(const Worker &worker, u32 new_last) {
        last = new_last;
        reported = longest_step = 0;
        worker.shelves.set_limit(last);
    }

    // A move may wipe out a report that came just after it, so an idle worker repeats its own now and then.
    SWG_DEVICE void report_shelves(const Worker &worker) {
        constexpr u32 REPEAT_POLLS = 64;
        const auto shelved = worker.shelves.contents();
        const u32 count = shuffle(shelved.lowest > last ? shelved.count : 0, 0); // or else they are about to be sifted
        if (count == 0 || (count == reported && worker.idle_polls % REPEAT_POLLS != REPEAT_POLLS - 1))
            return;
        u32 *words = report(worker, worker.index);
        in_first_lane([&] {
            fetch_min(words + LOWEST, least(shelved.lowest, NONE - 1));
            if (shelved.highest == shelved.lowest && count > reported)
                fetch_add(words + ALIKE, count - reported);
            if (longest_step > 2 * INTERVAL)
                fetch_min(words + STEP_INVERTED, ~(longest_step - INTERVAL));
        });
        reported = count;
    }

    // ---- Moving the window. Each returns its last priority. ----

    // Only a worker that is idle counts stragglers, or it would take itself for one.
    SWG_DEVICE u32 steer(const Worker &worker, bool is_idle) {
        const u32 lowest = load_relaxed(report(worker, lane_index()) + LOWEST);
        const u32 pauses = load_relaxed(notice(worker, 0) + PAUSES);
        const u32 seen_width = load_relaxed(notice(worker, 0) + WIDTH);
        const u32 busy = shuffle(worker.busy_workers(), 0);
        const u32 width = shuffle(seen_width, 0);
        opened = opened == 0 ? worker.now | 1 : opened;
        peak = greatest(peak, busy);
        stragglers = least(stragglers, busy);
        const u32 lasted = worker.now - (opened - 1);
        const bool is_dry = lasted >= SETTLING && busy <= greatest(peak / dregs, is_idle ? stragglers : 0);
        // By a long chain, say, or by tasks with no priority.
        const bool is_held_up = is_idle && busy <= greatest(worker.workers() / 32, 1U) && lasted > 4 * aim;
        const bool is_overdue = lasted / PATIENCE > aim || worker.pauses() - shuffle(pauses, 0) > PATIENCE;
        const bool is_flooded = 2 * busy > worker.workers() + 1 && lasted > aim + aim / 2 + STEPS * longest_step;
        if (is_flooded && width > 1) // a few tasks have set off an avalanche; what has reached the stacks still runs
            return move(worker, last - least(width - divide_up(width, 4), last), divide_up(width, 4));
        if (!(is_dry || is_held_up || is_overdue) || !any(lowest != NONE))
            return last;

        stragglers = is_held_up && !is_dry ? busy : stragglers;
        // The first move finds the reports as the run began, and only readies them.
        const u32 new_width = width == 0 ? 1 : is_dry ? adapt(worker, width, lasted) : width;
        const u32 first = greatest(~greatest_in_warp(~lowest), last + 1);
        return move(worker, first + least(new_width - 1, NONE - first), new_width);
    }

    // It does not widen while one priority alone has plenty for all, as a level of a breadth-first search may.
    static SWG_DEVICE u32 adapt(const Worker &worker, u32 width, u32 lasted) {
        const u32 *words = report(worker, lane_index());
        const u32 step = ~load_relaxed(words + STEP_INVERTED);
        const u32 crowded_reports =
            count_bits(ballot(load_relaxed(words + ALIKE) >= worker.workers() / 2 + WARP_LANES));
        const bool has_plenty = 2 * crowded_reports >= least(worker.workers(), WARP_LANES);

        constexpr u32 ONE = 16; // a factor's unit
        const u32 factor = (aim / ONE + greatest_in_warp(step) / (ONE / STEPS)) / (lasted / (ONE * ONE));
        const u32 most = has_plenty ? ONE : factor > 6 * ONE ? 4 * ONE : 2 * ONE;
        const u64 scaled = (u64{width} * least(greatest(factor, ONE / 2), most) + ONE / 2) / ONE;
        return static_cast<u32>(least<u64>(scaled, 1U << 31));
    }

    SWG_DEVICE u32 move(const Worker &worker, u32 new_last, u32 new_width) {
        u32 *words = report(worker, lane_index());
        store_relaxed(words + LOWEST, NONE);
        store_relaxed(words + ALIKE, 0);
        store_relaxed(words + STEP_INVERTED, NONE);
        store_relaxed(notice(worker, lane_index()) + WIDTH, new_width);
        store_relaxed(notice(worker, lane_index()) + PAUSES, worker.pauses());
        store_relaxed(notice(worker, lane_index()) + LAST, new_last);
        opened = worker.now | 1;
        peak = 0;
        return new_last;
    }
};

// With no priorities it is steal, at its full speed.
template <bool HAS_PRIORITIES>
struct WindowOrSteal : Window {};
template <>
struct WindowOrSteal<false> : BasicSteal<true> {};

} // namespace swg

SWG_POLICY(swg::WindowOrSteal<swg::ThisProgram::has_priorities>);
