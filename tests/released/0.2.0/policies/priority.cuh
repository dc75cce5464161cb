// Tasks with priorities wait in global buckets, the most urgent first; all others are left to steal.
//
// The order is that of the buckets at the moment a worker looks. Within a bucket it is first in, first out. A task is
// never interrupted, and a worker that is busy with tasks of no priority looks only every `interval` cycles.
#pragma once

#include "schedulers/steal.cuh"

namespace swg {

struct Priority : Steal {
    SWG_TUNABLE(buckets, 32, 1, 32, "buckets for each procedure; the last takes all later priorities");
    SWG_TUNABLE(shift, 0, 0, 31, "a task's bucket is its priority divided by 2 to this power");
    SWG_TUNABLE(urgent, 0, 0, 16, "a procedure, counted from 1, whose tasks all get priority 0; 0 for none");
    SWG_TUNABLE(interval, 32768, 1, 65536, "cycles between a busy worker's looks at the buckets");

    static constexpr u32 rings(u32 queue) {
        return queue + 1 == urgent ? 1 : Worker::has_priorities(queue) ? buckets : 0;
    }

    static_assert(urgent <= PROCEDURES, SWG_BRIEFLY "priority.urgent names no procedure of this program");

    u32 last_look = 0;
    bool must_look = true;

    SWG_DEVICE void put(Worker &worker, u32 queue, u32 count) {
        if ((sorted_queues() >> queue & 1) == 0)
            return Steal::put(worker, queue, count);
        worker.send(queue, count, [&](const Quad *task, u32 /*i*/) {
            return queue + 1 == urgent ? 0 : least(Worker::priority(queue, task) >> shift, buckets - 1);
        });
        must_look = true;
    }

    SWG_DEVICE Turn take(Worker &worker) {
        if (const u32 held = worker.deques(sorted_queues()))
            return {highest_bit(held)};
        const bool is_due = must_look || worker.now - last_look >= interval;
        const bool looks = is_due || (worker.deques(TASK_QUEUES | RANGE_QUEUES) == 0 && worker.may_poll_shared());
        if (looks) {
            last_look = worker.now;
            sort_backlogs(worker);
        }
        const u32 range = range_to_unfold(worker, looks);
        if (looks && range == NO_QUEUE) {
            const u32 queue = take_most_urgent(worker);
            must_look = queue != NO_QUEUE;
            if (must_look)
                return {queue};
        }
        Turn turn = Steal::take(worker); // which also deals the halves of ranges
        if (range != NO_QUEUE && worker.deque(range).size() != 0)
            return {range, 0, 0};
        turn.cycles = least(turn.cycles, interval - least(worker.now - last_look, interval));
        return turn;
    }

    static SWG_DEVICE constexpr u32 sorted_queues() {
        return detail::queues_where([](u32 queue) { return queue < PROCEDURES && rings(queue) != 0; });
    }

private:
    static SWG_DEVICE constexpr u32 sorted_ranges() {
        return detail::queues_where(
            [](u32 queue) { return queue >= PROCEDURES && rings(Worker::procedure(queue)) != 0; });
    }

    // A range may hold the most urgent task of all, so it becomes tasks before any of them runs: unless the buckets are
    // crowded, since it may also be too large for them. Returns its queue, with a range in that deque.
    SWG_DEVICE u32 range_to_unfold(Worker &worker, bool looks) {
        if (sorted_ranges() == 0)
            return NO_QUEUE;
        const u32 held = worker.deques(sorted_ranges());
        const u32 waiting = held != 0 || !looks ? held : worker.backlogs(sorted_ranges());
        if (waiting == 0)
            return NO_QUEUE;
        const u32 queue = highest_bit(waiting);
        const u32 tasks = Worker::procedure(queue);
        if (any(lane_index() < rings(tasks) && worker.ring_is_crowded(tasks, lane_index())))
            return NO_QUEUE;
        flush(worker);
        return worker.deque(queue).size() != 0 || worker.refill(queue) != 0 ? queue : NO_QUEUE;
    }

    // Initial tasks, and spawns that overflowed a deque, have yet to find their buckets.
    SWG_DEVICE void sort_backlogs(Worker &worker) {
        SWG_NO_UNROLL
        while (const u32 unsorted = worker.backlogs(sorted_queues())) {
            const u32 queue = lowest_bit(unsorted);
            flush(worker);
            if (worker.deque(queue).size() == 0)
                worker.refill(queue);
            put(worker, queue, worker.deque(queue).size());
            if (any(worker.watchdog().expired() || worker.watchdog().slice_is_over()))
                return;
        }
    }

    // Fills a deque with one batch, and returns its queue. Between equal buckets, the later procedure wins.
    SWG_DEVICE u32 take_most_urgent(Worker &worker) {
        u32 best_queue = NO_QUEUE;
        u32 best_bucket = buckets;
        SWG_UNROLL
        for (u32 queue = 0; queue < PROCEDURES; queue++) {
            const u32 waiting = rings(queue) == 0
                                    ? 0
                                    : ballot(lane_index() < rings(queue) && worker.ring_has_tasks(queue, lane_index()));
            if (waiting != 0 && lowest_bit(waiting) <= best_bucket) {
                best_queue = queue;
                best_bucket = lowest_bit(waiting);
            }
        }
        if (best_queue == NO_QUEUE)
            return NO_QUEUE;
        flush(worker); // which may bring a delivery
        const bool has_tasks = worker.deque(best_queue).size() != 0 ||
                               worker.receive(best_queue, best_bucket, Worker::batch(best_queue)) != 0;
        return has_tasks ? best_queue : NO_QUEUE;
    }
};

// With nothing to sort it is steal, at its full speed.
template <u32 SORTED_QUEUES>
struct PriorityOrSteal : Priority {};
template <>
struct PriorityOrSteal<0> : BasicSteal<true> {};

} // namespace swg

SWG_POLICY(swg::PriorityOrSteal<swg::Priority::sorted_queues()>);
