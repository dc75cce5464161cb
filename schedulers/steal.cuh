// Private deques, run newest first; a worker with spare tasks deals them to idle ones.
//
// The busy side does the balancing, so a deque needs no atomics against thieves, and while everyone has work the only
// cost is a look at some mailboxes every few microseconds. A large range is announced instead, and idle workers claim
// from it. This file decides what a worker does next; steal/ has the dealing and the claiming.
#pragma once

#include <swingle/policy.cuh>

#include "schedulers/steal/claiming.cuh"

namespace swg {

// ALONE: no other policy builds on this one, so it knows where every task is.
template <bool ALONE>
struct BasicSteal : Policy {
    SWG_TUNABLE(shortest_pause, 2048, 1, 65536, "cycles between offers, after one that was taken");
    SWG_TUNABLE(longest_pause, 16384, 1, 65536, "what they double up to while nobody is idle");
    // Well over a hand-over, or one would cause the next.
    SWG_TUNABLE(patience, 65536, 0, 1000000, "cycles that an idle worker waits for a successor that it follows");

    static constexpr u32 bytes_per_worker = Mailboxes::BYTES_PER_WORKER;
    static constexpr bool sees_ranges = true;
    static constexpr bool runs_ranges = ALONE;
    static constexpr bool keeps_teams = ALONE;
    static constexpr bool stacks_in_pages = ALONE;
    // Where teams meet, a long turn would keep the neighbours waiting.
    static constexpr u32 longest_turn = ALONE && TEAMS != Teams::MEETING ? 1U << 18 : Policy::longest_turn;

    u32 last_offer = 0;
    u32 pause = 0;
    bool open = false; // its mailbox

    SWG_DEVICE void put(Worker &worker, u32 queue, u32 /*count*/) {
        if (relieve(worker, queue))
            pause = 0; // only an offer can show the stack to others
    }

    SWG_DEVICE Turn take(Worker &worker) {
        const u32 held = open ? 0 : QUEUES == 1 ? least(worker.deque(0).size(), 1U) : worker.deques(ALL_QUEUES);
        bulk &= held;
        const u32 due = next_overdue(worker);
        u32 queue = held == 0 ? NO_QUEUE : choose(worker, held, due);
        if (held == 0 || __builtin_expect(due != NO_QUEUE && queue != due, 0)) {
            const u32 found = find_work(worker, due, held == 0);
            if (found == NO_QUEUE && held == 0)
                return {};
            queue = found == NO_QUEUE ? queue : found;
            if ((bulk >> queue & 1) != 0 && found != NO_QUEUE)
                return turn_until_offer(worker, queue);
        }
        if (CLAIMS && queue >= PROCEDURES && announce(worker, queue))
            return turn_until_offer(worker, queue);
        // A meeting would stall busy neighbours, so wide tasks that were made here first look for an idle team.
        const bool meets = MEETS && (WIDE_QUEUES >> queue & 1) != 0 && !any(worker.team_is_ready(queue));
        const bool passes = meets && ((held & ~bulk) >> queue & 1) != 0 && !has_met_lately(worker);
        if (passes || worker.now - last_offer >= pause) {
            const bool has_spare = ((held & ~(1U << queue)) | worker.stacks.filled) != 0 || queue >= PROCEDURES ||
                                   worker.deque(queue).size() > Worker::batch(queue);
            if (!has_spare && !passes) // until there are some
                return {queue, least(Worker::batch(queue), crowded(worker.deque(queue)))};
            offer_spare_tasks(worker, queue, passes);
            last_offer = worker.now;
            if (passes && worker.deque(queue).size() == 0)
                return turn_until_offer(worker, choose(worker, worker.deques(ALL_QUEUES), NO_QUEUE));
        }
        last_meeting = meets ? worker.now | 1 : last_meeting;
        return turn_until_offer(worker, queue);
    }

    SWG_DEVICE void idle(Worker &worker) {
        if (open)
            return;
        mailboxes(worker).open(worker.index);
        open = true;
        idle_since = worker.now;
    }

    SWG_DEVICE void flush(Worker &worker) {
        if (open)
            accept(worker, mailboxes(worker).close(worker.index));
    }

    static SWG_DEVICE void offer_pages(Worker &worker, u32 deque) {
        if constexpr (ALONE) {
            const detail::Dealer<false> dealer{worker,
                                               detail::NARROW_QUEUES != 0 ? lowest_bit(detail::NARROW_QUEUES) : 0, 0};
            for (u32 pages = 0; (pages = worker.stacks.spare_pages(deque)) != 0 && dealer.deal_signals(deque, pages);)
                continue;
        }
    }

protected:
    // Moves the older half out of a crowded deque. False if it is not.
    static SWG_DEVICE bool relieve(Worker &worker, u32 queue) {
        const Deque deque = worker.deque(queue);
        if (__builtin_expect(deque.size() <= crowded(deque), 1))
            return false;
        if (ALONE)
            worker.stacks.push(queue, deque.size() / 2);
        else
            worker.spill(queue, 0, divide_up(deque.size(), 2));
        return true;
    }

private:
    using Sighting = detail::Sighting;
    static constexpr u32 WIDE_QUEUES = detail::WIDE_QUEUES;
    static constexpr u32 DEPENDENT_QUEUES = detail::DEPENDENT_QUEUES;
    static constexpr u32 ALL_QUEUES = TASK_QUEUES | RANGE_QUEUES;
    static constexpr bool CLAIMS = ALONE && RANGE_QUEUES != 0;
    static constexpr bool MEETS = ALONE && TEAMS == Teams::MEETING;

    u32 bulk = 0;    // the deques that were filled with initial tasks or from a board
    u32 overdue = 0; // the queues that this round has yet to serve
    u32 served = 0;  // since the last round
    u32 last_round = 0;
    u32 last_meeting = 0;
    u32 idle_since = 0;
    detail::Claimer claimer;

    static SWG_DEVICE Mailboxes mailboxes(const Worker &worker) { return detail::mailboxes_of(worker); }

    // Past this size, the next batch's spawns might not fit.
    static SWG_DEVICE u32 crowded(const Deque &deque) {
        return deque.capacity - deque.capacity / (ALONE && TEAMS != Teams::MEETING ? 8 : 4);
    }

    // ---- What to run next ----

    SWG_DEVICE Turn turn_until_offer(const Worker &worker, u32 queue) {
        if (MEETS && queue == NO_QUEUE)
            return {};
        served |= 1U << queue;
        return {queue, crowded(worker.deque(queue)), pause - least(worker.now - last_offer, pause), ALONE};
    }

    // So that no procedure starves, a worker now and then makes a round of the deques that it has passed over. In a few
    // blocks, the round also takes in what waits elsewhere. A slice may be too short for that, so each begins with one
    // queue's part of a round.
    SWG_DEVICE u32 next_overdue(Worker &worker) {
        constexpr u32 ROUND_CYCLES = 1U << 18;
        constexpr u32 LOOKING_BLOCKS = 8;
        if (!ALONE || PROCEDURES == 1 || open)
            return NO_QUEUE;
        if (__builtin_expect((worker.now - last_round >= ROUND_CYCLES || last_round == 0) && overdue == 0, 0)) {
            const bool looks =
                worker.index < LOOKING_BLOCKS || worker.random(worker.workers()) < LOOKING_BLOCKS * BLOCK_WORKERS;
            const u32 first = worker.pauses() == 0 ? 0 : 1U << (worker.pauses() + worker.index) % QUEUES;
            overdue =
                (worker.deques(ALL_QUEUES) | (looks ? takeable(worker) : 0)) & (last_round == 0 ? first : ~served);
            served = 0;
            last_round = worker.now | 1;
        }
        const u32 queue = overdue != 0 ? lowest_bit(overdue) : NO_QUEUE;
        overdue &= overdue - 1;
        return queue;
    }

    SWG_DEVICE bool has_met_lately(const Worker &worker) const {
        constexpr u32 LATELY_CYCLES = 1U << 17;
        return last_meeting != 0 && worker.now - last_meeting < LATELY_CYCLES;
    }

    // `wanted` if it is among the deques that are `held`, or else the best of those; on a tie the later procedure,
    // which tends to consume what the earlier ones produce.
    SWG_DEVICE u32 choose(const Worker &worker, u32 held, u32 wanted) const {
        if ((held & (held - 1)) == 0)
            return held == 0 ? NO_QUEUE : folded(lowest_bit(held));
        if (wanted != NO_QUEUE && (held >> wanted & 1) != 0)
            return wanted;
        u32 best = NO_QUEUE;
        u32 best_score = 1;
        SWG_UNROLL
        for (u32 queue = 0; queue < QUEUES; queue++) {
            const u32 points = score(worker, queue);
            if (points >= best_score) {
                best = queue;
                best_score = points;
            }
        }
        return best;
    }

    // Above all, the lanes that a batch fills. Then wide tasks that have their team, and tasks that pile up; then
    // what tasks have spawned or released, before bulk work; then whatever needs no meeting.
    SWG_DEVICE u32 score(const Worker &worker, u32 queue) const {
        const Deque deque = worker.deque(queue);
        if (!ALONE && queue >= PROCEDURES)
            return least(deque.size(), 1U);
        const u32 lanes = least(deque.size(), Worker::batch(queue)) * (WARP_LANES / Worker::batch(queue));
        if (!ALONE || lanes == 0)
            return 2 * lanes;
        const u32 warps = Worker::warps(Worker::procedure(queue));
        const bool is_wide = TEAMS == Teams::MEETING && warps > 1;
        const bool presses = is_wide ? warps == worker.team_warps || deque.size() > deque.capacity / 4
                                     : MEETS && deque.size() > deque.capacity / 2 && (bulk >> queue & 1) == 0;
        const bool is_bulk = queue >= PROCEDURES || (bulk >> queue & 1) != 0;
        if (is_wide && !presses && has_met_lately(worker)) // let them pile up, and share a meeting
            return 1;
        return 8 * lanes + (presses ? 4 : 0) + (is_bulk ? 0 : 2) + (is_wide ? 0 : 1);
    }

    // ---- Finding work ----

    // Wide tasks that are for anyone go only to workers that lead or are meant to, so that a block's warps do not
    // compete.
    static SWG_DEVICE u32 takeable(const Worker &worker) {
        return MEETS && worker.team_warps == 0 ? worker.queues_to_lead() : ALL_QUEUES;
    }

    // Fills an empty deque: that of `due`, or if all are empty, any. Returns which. The mailbox is open only while they
    // stay so, and a delivery therefore always fits.
    SWG_DEVICE u32 find_work(Worker &worker, u32 due, bool is_dry) {
        // A neighbour that waits for this worker has work enough for both.
        const u32 among = MEETS && is_dry && due == NO_QUEUE && worker.is_wanted()
                              ? 0
                              : takeable(worker) & (is_dry ? ALL_QUEUES : 1U << due);
        Sighting sighting = CLAIMS ? Sighting::look(worker, among) : Sighting{};
        Delivery delivery{};
        if (open)
            delivery = mailboxes(worker).peek(worker.index);
        const bool hovers = CLAIMS && open && claimer.hover_cycles != 0 && among != 0;
        if (hovers)
            claimer.hover(worker, idle_since, sighting, delivery);
        u32 waiting = 0;
        u32 lookers = 0;
        if (delivery.count == 0) {
            lookers = CLAIMS ? sighting.lookers(worker) : 0;
            waiting = hovers && lookers != 0 ? 0 : worker.backlogs(among);
            if (waiting == 0 && lookers == 0)
                return NO_QUEUE;
        }
        if (CLAIMS && due != NO_QUEUE) {
            const u32 due_lookers = lookers & ballot(sighting.queue == due);
            lookers = due_lookers != 0 ? due_lookers : lookers;
            waiting = due_lookers != 0 ? waiting & 1U << due : waiting;
        }
        pause = 0;
        last_offer = worker.now;
        if (CLAIMS && lookers != 0 && waiting == 0)
            return claim(worker, shuffle(sighting, highest_bit(lookers)));
        if (open && delivery.count == 0)
            delivery = mailboxes(worker).close(worker.index);
        if (accept(worker, delivery))
            return queue_in(delivery);
        return refill(worker, due != NO_QUEUE && (waiting >> due & 1) != 0 ? 1U << due : waiting);
    }

    // Spilled tasks first, then initial ones that will release others, then the rest, the wide ones first so that their
    // teams stay. Ranges come last.
    SWG_DEVICE u32 refill(Worker &worker, u32 waiting) {
        const u32 initial = worker.initial_tasks(waiting);
        const auto prefer = [](u32 among, u32 better) { return (among & better) != 0 ? among & better : among; };
        u32 best = prefer(waiting, TASK_QUEUES);
        if (ALONE && PROCEDURES > 1)
            best = prefer(prefer(prefer(best, ~initial), DEPENDENT_QUEUES), WIDE_QUEUES);
        const u32 queue = folded(highest_bit(best));
        if (worker.refill(queue, true) == 0)
            return NO_QUEUE;
        // While initial tasks remain hardly anyone is idle, so offers are rare until one is taken.
        if (worker.initial_tasks(1U << queue & TASK_QUEUES) != 0) {
            pause = 4 * longest_pause;
            bulk |= 1U << queue & TASK_QUEUES & ~DEPENDENT_QUEUES;
        }
        return queue;
    }

    // The mailbox is closed, with or without a delivery.
    SWG_DEVICE bool accept(Worker &worker, Delivery delivery) {
        open = false;
        if (delivery.count == 0)
            return false;
        if (ALONE && __builtin_expect(delivery.queue >= Delivery::PAGE, 0)) {
            mailboxes(worker).receive(worker.index);
            worker.adopt_page(delivery.queue - Delivery::PAGE, delivery.count);
        } else {
            mailboxes(worker).collect(worker.index, worker.deque(delivery.queue), delivery.count);
        }
        return true;
    }

    // None for a page of signals.
    static SWG_DEVICE u32 queue_in(Delivery delivery) {
        const u32 deque = delivery.queue % Delivery::PAGE;
        return DEQUES == QUEUES || deque < QUEUES ? folded(deque) : NO_QUEUE;
    }

    // ---- Ranges ----

    SWG_DEVICE u32 claim(Worker &worker, const Sighting &sighting) {
        const u32 wanted = claimer.size_claim(worker, sighting, open ? shuffle(cycles(), 0) - idle_since : 0);
        pause = wanted > 1 ? 4 * longest_pause : longest_pause; // nobody is idle while plenty is left
        u32 delivered = NO_QUEUE;
        const auto close_mailbox = [&] {
            const Delivery delivery = open ? mailboxes(worker).close(worker.index) : Delivery{};
            delivered = accept(worker, delivery) ? queue_in(delivery) : NO_QUEUE;
        };
        if (!worker.claim(sighting.queue, sighting.place, wanted, close_mailbox))
            return delivered;
        bulk |= 1U << sighting.queue;
        return sighting.queue;
    }

    SWG_DEVICE bool announce(Worker &worker, u32 queue) {
        if (!claimer.announce(worker, queue, (bulk >> queue & 1) != 0))
            return false;
        bulk |= 1U << queue;
        pause = longest_pause;
        last_offer = worker.now;
        return true;
    }

    // ---- Offers ----

    // Deals out all but the batch that runs next, or with `passes` that too, for as long as there are takers. After one
    // refusal only wide successors are worth a try, since a team may be idle while no warp is.
    SWG_DEVICE void offer_spare_tasks(Worker &worker, u32 next_queue, bool passes) {
        const u32 insists = !MEETS ? 0 : passes ? 1U << next_queue : DEPENDENT_QUEUES & WIDE_QUEUES;
        bool refused = false;
        SWG_NO_UNROLL
        for (u32 left = QUEUES == 1 ? 1 : worker.deques(ALL_QUEUES); left != 0; left &= left - 1) {
            const u32 queue = folded(lowest_bit(left));
            const detail::Dealer<CLAIMS> dealer{worker, queue,
                                                queue == next_queue && !passes ? Worker::batch(queue) : 0};
            while (dealer.may_deal()) {
                const u32 spare = dealer.spare_hands();
                const u32 pages = ALONE ? worker.stacks.spare_pages(queue) : 0;
                if (spare + pages == 0)
                    break;
                if (!dealer.deal(spare, pages)) {
                    refused = true;
                    leave_to_bulk_workers(worker, queue, spare);
                    left &= insists | 1U << queue;
                    break;
                }
                pause = shortest_pause;
            }
        }
        if (refused && pause < longest_pause)
            pause = least(greatest(2 * pause, shortest_pause), longest_pause);
    }

    // Nobody is idle while initial tasks remain. A few spare successors then go to the backlog, where they come first.
    static SWG_DEVICE void leave_to_bulk_workers(Worker &worker, u32 queue, u32 spare) {
        constexpr u32 FEW = 8;
        if (ALONE && PROCEDURES > 1 && (DEPENDENT_QUEUES >> queue & 1) != 0 && Worker::batch(queue) == 1 &&
            spare - 1 < FEW && worker.initial_tasks(TASK_QUEUES & ~DEPENDENT_QUEUES) != 0)
            worker.spill(queue, 0, spare);
    }
};

// To build on. Every task passes through put, and every worker is asked to take.
struct Steal : BasicSteal<false> {
    static SWG_DEVICE void put(Worker &worker, u32 queue, u32 /*count*/) { relieve(worker, queue); }
};

} // namespace swg

SWG_POLICY(swg::BasicSteal<true>);
