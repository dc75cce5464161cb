// Private deques, run newest first; a worker with spare tasks deals them to idle ones.
//
// The busy side does the balancing, so a deque needs no atomics against thieves, and while everyone has work the only
// cost is a look at some mailboxes every few microseconds.
#pragma once

#include <swingle/policy.cuh>

#include "queue/mailbox.cuh"

namespace swg {

struct Steal : Policy {
    SWG_TUNABLE(shortest_pause, 2048, 1, 65536, "cycles between offers, after one that was taken");
    SWG_TUNABLE(longest_pause, 16384, 1, 65536, "what they double up to while nobody is idle");
    // Well over a hand-over, or one would cause the next.
    SWG_TUNABLE(patience, 65536, 0, 1000000, "cycles that an idle worker waits for a successor that it follows");

    static constexpr u32 bytes_per_worker = Mailboxes::BYTES_PER_WORKER;
    static constexpr bool sees_ranges = true;

    u32 last_offer = 0;
    u32 pause = 0;
    bool open = false; // its mailbox

    static SWG_DEVICE void put(Worker &worker, u32 queue, u32 /*count*/) {
        const Deque deque = worker.deque(queue);
        if (deque.size() > crowded(deque))
            worker.spill(queue, 0, divide_up(deque.size(), 2));
    }

    SWG_DEVICE Turn take(Worker &worker) {
        u32 queue = open ? NO_QUEUE : fullest(worker);
        if (queue == NO_QUEUE) {
            if (!find_work(worker))
                return {};
            queue = fullest(worker);
            // While initial tasks remain hardly anyone is idle, so offers are rare until one is taken.
            pause = worker.initial_tasks(1U << queue) != 0 ? 4 * longest_pause : 0;
            last_offer = worker.now;
        }
        if (worker.now - last_offer >= pause) {
            if (!offer_spare_tasks(worker, queue))
                return {queue, least(Worker::batch(queue), crowded(worker.deque(queue)))}; // until there are some
            last_offer = worker.now;
        }
        return {queue, crowded(worker.deque(queue)), pause - (worker.now - last_offer)};
    }

    SWG_DEVICE void idle(Worker &worker) {
        if (!open)
            mailboxes(worker).open(worker.index);
        open = true;
    }

    SWG_DEVICE void flush(Worker &worker) {
        if (open)
            accept(worker, mailboxes(worker).close(worker.index));
    }

private:
    static SWG_DEVICE Mailboxes mailboxes(const Worker &worker) { return {worker.global_memory(), worker.workers()}; }

    // Past this size, the next batch's spawns might not fit.
    static SWG_DEVICE u32 crowded(const Deque &deque) { return deque.capacity - deque.capacity / 4; }

    // The queue that fills the most lanes. On a tie the later procedure, which tends to consume what the earlier ones
    // produce; ranges only when there is nothing else.
    static SWG_DEVICE u32 fullest(const Worker &worker) {
        u32 best = NO_QUEUE;
        u32 best_score = 1;
        SWG_UNROLL
        for (u32 queue = 0; queue < QUEUES; queue++) {
            const u32 tasks = least(worker.deque(queue).size(), Worker::batch(queue));
            const u32 score = queue >= PROCEDURES ? tasks : 2 * tasks * (WARP_LANES / Worker::batch(queue));
            if (score >= best_score) {
                best = queue;
                best_score = score;
            }
        }
        return best;
    }

    // With all deques empty. The mailbox is open only while they stay so, and a delivery therefore always fits.
    SWG_DEVICE bool find_work(Worker &worker) {
        Delivery delivery{};
        if (open)
            delivery = mailboxes(worker).peek(worker.index);
        u32 waiting = 0;
        if (delivery.count == 0) {
            waiting = worker.backlogs(TASK_QUEUES | RANGE_QUEUES);
            if (waiting == 0)
                return false;
            if (open)
                delivery = mailboxes(worker).close(worker.index);
        }
        const u32 tasks = waiting & TASK_QUEUES;
        return accept(worker, delivery) || worker.refill(highest_bit(tasks != 0 ? tasks : waiting), true) != 0;
    }

    // The mailbox is closed, with or without a delivery.
    SWG_DEVICE bool accept(Worker &worker, Delivery delivery) {
        open = false;
        if (delivery.count == 0)
            return false;
        mailboxes(worker).collect(worker.index, worker.deque(delivery.queue), delivery.count);
        return true;
    }

    // Deals out all but the batch that runs next, for as long as there are takers. Returns whether there was any.
    SWG_DEVICE bool offer_spare_tasks(Worker &worker, u32 next_queue) {
        bool offered = false;
        SWG_NO_UNROLL
        for (u32 queue = 0; queue < QUEUES; queue++) {
            const u32 kept = queue == next_queue ? Worker::batch(queue) : 0;
            while (worker.deque(queue).size() > kept) {
                offered = true;
                if (!deal(worker, queue, divide_up(worker.deque(queue).size() - kept, Worker::batch(queue)))) {
                    if (pause < longest_pause)
                        pause = least(greatest(2 * pause, shortest_pause), longest_pause);
                    return true;
                }
                pause = shortest_pause;
            }
        }
        return offered;
    }

    // Each lane looks at a mailbox or two, and up to `wanted` lanes claim one. Returns its owner, or NOBODY.
    //
    // The first workers, a few on each multiprocessor, are asked first. When tasks are few they then run undisturbed
    // by each other and stay alert, and the other workers sink into long naps.
    static constexpr u32 NOBODY = ~0U;
    static SWG_DEVICE u32 claim_idle_workers(Worker &worker, u32 wanted) {
        const Mailboxes boxes = mailboxes(worker);
        const u32 preferred = least(8 * worker.multiprocessors(), worker.workers());
        const u32 near = neighbour(worker.random(preferred));
        const u32 far = neighbour(worker.random(worker.workers()));
        const bool near_open = near < worker.workers() && boxes.looks_open(near);
        const bool far_open = far < worker.workers() && boxes.looks_open(far);

        const bool stays_near = count_bits(ballot(near_open)) >= least(wanted, WARP_LANES / 2);
        const u32 owner = stays_near ? near : far;
        const bool is_open = stays_near ? near_open : far_open;
        const u32 rank = rank_among(ballot(is_open));
        return is_open && rank < wanted && boxes.claim(owner) ? owner : NOBODY;
    }

    // The 32 workers whose states share a line with this one's, starting from it.
    static SWG_DEVICE u32 neighbour(u32 index) {
        return index / WARP_LANES * WARP_LANES + (index + lane_index()) % WARP_LANES;
    }

    // Deals the oldest tasks like cards, with a hand for this worker too. In a tree the oldest tasks are by far the
    // largest, so giving away the older half would leave this worker next to nothing.
    static SWG_DEVICE bool deal(Worker &worker, u32 queue, u32 wanted) {
        const u32 owner = claim_idle_workers(worker, wanted);
        const u32 claimers = ballot(owner != NOBODY);
        if (claimers == 0)
            return false;

        const Mailboxes boxes = mailboxes(worker);
        const Deque deque = worker.deque(queue);
        const u32 size = deque.size();
        const u32 takers = count_bits(claimers);
        const u32 hands = takers + 1;
        const u32 dealt = least(size, hands * (Mailboxes::QUADS / deque.quads));
        sync_warp();
        u32 hand = 0;
        SWG_NO_UNROLL
        for (u32 rest = claimers; rest != 0; rest &= rest - 1)
            boxes.fill(shuffle(owner, lowest_bit(rest)), deque, hand++, hands, dealt);
        sync_warp();

        const u32 own_hand = dealt / hands;
        if (owner != NOBODY)
            boxes.send(owner, {queue, own_hand + (rank_among(claimers) < dealt - own_hand * hands ? 1 : 0)});
        worker.count_handovers(takers);
        const u32 given = dealt - own_hand;
        deque.keep(0, size - given, [&](u32 i) { return i < own_hand ? i * hands + takers : i + given; });
        return true;
    }
};

} // namespace swg

SWG_POLICY(swg::Steal);
