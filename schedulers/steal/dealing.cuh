// How a worker deals its spare tasks to idle ones, through their mailboxes. The whole warp makes each call.
#pragma once

#include <swingle/policy.cuh>

#include "queue/mailbox.cuh"

namespace swg::detail {

template <class Test>
SWG_DEVICE constexpr u32 queues_where(Test test) {
    u32 queues = 0;
    for (u32 queue = 0; queue < QUEUES; queue++)
        queues |= test(queue) ? 1U << queue : 0;
    return queues;
}
constexpr u32 WIDE_QUEUES = queues_where([](u32 queue) { return Worker::warps(Worker::procedure(queue)) > 1; });
constexpr u32 DEPENDENT_QUEUES = queues_where([](u32 queue) { return Worker::is_dependent(queue); });
constexpr u32 NARROW_QUEUES = queues_where([](u32 queue) { return Worker::warps(Worker::procedure(queue)) == 1; });

SWG_DEVICE Mailboxes mailboxes_of(const Worker &worker) { return {worker.global_memory(), worker.workers()}; }

// SPLITS_RANGES: ranges do not halve themselves, so a worker's only one is cut into hands.
template <bool SPLITS_RANGES>
struct Dealer {
    Worker &worker;
    const u32 queue;
    const u32 kept; // tasks that are about to run here

    // A hand is half a deque at most. One of ranges must leave a slot free, for a claim that it overtakes.
    SWG_DEVICE bool may_deal() const { return !holds_ranges() || worker.deque(queue).capacity > 1; }

    // A hand is a batch, or of thread tasks a part of one: those soon multiply, and so more workers start early.
    SWG_DEVICE u32 spare_hands() const {
        constexpr u32 PARTS = 3;
        const Deque deque = worker.deque(queue);
        if (splits())
            return least(least(worker.pieces(queue), deque.capacity), WARP_LANES) - 1;
        const u32 spare = deque.size() - least(kept, deque.size());
        return batches_in(spare * (Worker::batch(queue) == WARP_LANES ? PARTS : 1));
    }

    // The stack goes first, since it has the oldest tasks or the most: a page to each taker, or the tasks of its last.
    // False if nobody took any.
    SWG_DEVICE bool deal(u32 hands, u32 pages) const {
        const u32 stacked = pages == 1 ? worker.stacks.top_tasks(queue).count : 0;
        const bool splits_page = stacked > 1;
        const u32 wanted = splits_page ? least(batches_in(stacked), stacked - 1) : pages != 0 ? pages : hands;
        const u32 owner = claim_idle_workers(wanted);
        const u32 claimers = ballot(owner != NOBODY);
        if (claimers == 0)
            return false;
        if (splits_page)
            deal_from_page(owner, claimers);
        else if (pages != 0)
            deal_pages(owner, claimers, queue);
        else
            deal_from_deque(owner, claimers);
        worker.count_handovers(count_bits(claimers));
        return true;
    }

    // Any worker can send signals, so `queue` is one of narrow tasks, if there is one.
    SWG_DEVICE bool deal_signals(u32 deque, u32 pages) const {
        const u32 owner = claim_idle_workers(pages);
        const u32 claimers = ballot(owner != NOBODY);
        if (claimers != 0)
            deal_pages(owner, claimers, deque);
        return claimers != 0;
    }

private:
    static constexpr u32 NOBODY = ~0U;

    SWG_DEVICE void deal_pages(u32 owner, u32 claimers, u32 deque) const {
        const u32 page = worker.detach_pages(deque, claimers);
        if (owner != NOBODY)
            mailboxes_of(worker).send(owner, {deque + Delivery::PAGE, page});
        reconverge();
    }

    // Deals the first tasks like cards, with a hand for this worker too. In a tree the oldest tasks are by far the
    // largest, so giving away the older half would leave this worker next to nothing. Returns the size of its hand.
    SWG_DEVICE u32 deal_cards(const Deque &cards, u32 count, u32 owner, u32 claimers) const {
        const Mailboxes boxes = mailboxes_of(worker);
        const u32 hands = count_bits(claimers) + 1;
        sync_warp();
        u32 hand = 0;
        SWG_NO_UNROLL
        for (u32 rest = claimers; rest != 0; rest &= rest - 1)
            boxes.fill(shuffle(owner, lowest_bit(rest)), cards, hand++, hands, count);
        sync_warp();
        const u32 own_hand = count / hands;
        if (owner != NOBODY)
            boxes.send(owner, {queue, own_hand + (rank_among(claimers) < count - own_hand * hands ? 1 : 0)});
        reconverge();
        return own_hand;
    }

    SWG_DEVICE void deal_from_deque(u32 owner, u32 claimers) const {
        const Deque deque = worker.deque(queue);
        const u32 takers = count_bits(claimers);
        if (splits())
            worker.split(queue, takers + 1);
        const u32 size = deque.size();
        const u32 dealt = least(size, (takers + 1) * (Mailboxes::QUADS / deque.quads));
        const u32 own_hand = deal_cards(deque, dealt, owner, claimers);
        const u32 given = dealt - own_hand;
        deque.keep(0, size - given, [&](u32 i) { return i < own_hand ? i * (takers + 1) + takers : i + given; });
    }

    SWG_DEVICE void deal_from_page(u32 owner, u32 claimers) const {
        const Deque deque = worker.deque(queue);
        const u32 takers = count_bits(claimers);
        const auto tasks = worker.stacks.top_tasks(queue);
        const u32 largest_hand = least(Mailboxes::QUADS / deque.quads, divide_up(deque.capacity, 2));
        const u32 dealt = least(tasks.count, (takers + 1) * largest_hand);
        const Deque cards{nullptr, tasks.first + (tasks.count - dealt) * deque.quads, dealt, deque.quads};
        const u32 own_hand = deal_cards(cards, dealt, owner, claimers);
        cards.gather(0, own_hand, [&](u32 i) { return i * (takers + 1) + takers; });
        worker.stacks.drop(queue, dealt - own_hand);
    }

    SWG_DEVICE u32 batches_in(u32 tasks) const {
        return (tasks + Worker::batch(queue) - 1) >> highest_bit(Worker::batch(queue));
    }

    SWG_DEVICE bool holds_ranges() const { return SPLITS_RANGES && queue >= PROCEDURES; }
    SWG_DEVICE bool splits() const { return holds_ranges() && kept == 1 && worker.deque(queue).size() == 1; }

    // Each lane looks at a few mailboxes, and up to `wanted` lanes claim one. Returns its owner, or NOBODY.
    //
    // The first teams, spread over the multiprocessors, are asked first. When tasks are few they then run undisturbed
    // by each other and stay alert, and the other workers sink into long naps.
    SWG_DEVICE u32 claim_idle_workers(u32 wanted) const {
        constexpr u32 TIERS = 3;
        const Mailboxes boxes = mailboxes_of(worker);
        const u32 lone = worker.lone_teams(queue);
        // A single successor is likely on the critical path, and a shared multiprocessor would slow it and its
        // neighbour. It had better wait for a lone team.
        const bool is_critical = (DEPENDENT_QUEUES >> queue & 1) != 0 && wanted == 1;
        const u32 teams = is_critical ? lone : worker.teams(queue);
        const u32 firsts[TIERS] = {teams, least(2 * lone, teams), lone};
        u32 owners[TIERS];
        bool are_open[TIERS];
        SWG_UNROLL
        for (u32 i = 0; i < TIERS; i++) {
            const u32 first = worker.random(firsts[i]);
            const u32 team = first / WARP_LANES * WARP_LANES + (first + lane_index()) % WARP_LANES; // in one line
            owners[i] = worker.leader(queue, team);
            are_open[i] = team < firsts[i] && boxes.looks_open(owners[i]);
        }
        u32 owner = NOBODY;
        SWG_UNROLL
        for (u32 i = 0; i < TIERS; i++)
            if (i == 0 || count_bits(ballot(are_open[i])) >= least(wanted, WARP_LANES / 2))
                owner = are_open[i] ? owners[i] : NOBODY;
        const u32 rank = rank_among(ballot(owner != NOBODY));
        return owner != NOBODY && rank < wanted && boxes.claim(owner) ? owner : NOBODY;
    }
};

} // namespace swg::detail
