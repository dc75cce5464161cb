// What becomes of ranges under a policy that does not see them.
//
// A range that halved breadth first would fill its queue before any task ran. So its halves stay with the worker, which
// parts with the largest whenever the backlog has none, and unfolds one only when the policy has no task for it.
#pragma once

#include <swingle/policy.cuh>

namespace swg {

template <class Inner>
struct Unfolding : Inner {
    static constexpr u32 HIDDEN = Inner::sees_ranges ? 0 : RANGE_QUEUES;

    SWG_DEVICE void put(Worker &worker, u32 queue, u32 count) {
        if (HIDDEN == 0 || queue < PROCEDURES)
            return Inner::put(worker, queue, count);
        const Deque deque = worker.deque(queue);
        if (deque.size() > 1 && (deque.size() == deque.capacity || worker.backlogs(1U << queue) == 0))
            worker.spill(queue, 0, 1);
    }

    SWG_DEVICE Turn take(Worker &worker) {
        if constexpr (HIDDEN != 0 && Inner::unfolds_early) {
            const u32 fed = worker.deques() | worker.backlogs();
            if (const Turn early = unfold(worker, ranges_of(~fed)); early.queue != NO_QUEUE)
                return early;
        }
        const Turn turn = Inner::take(worker);
        return HIDDEN == 0 || Inner::unfolds_early || turn.queue != NO_QUEUE ? turn : unfold(worker, HIDDEN);
    }

private:
    static SWG_DEVICE u32 ranges_of(u32 procedures) {
        u32 ranges = 0;
        Procedures::for_each([&](auto tag) {
            using P = typename decltype(tag)::Type;
            if constexpr (takes_ranges<P>)
                ranges |= (procedures >> queue_of<P> & 1) << queue_of<Range<P>>;
        });
        return ranges;
    }

    SWG_DEVICE Turn unfold(Worker &worker, u32 among) {
        const u32 held = worker.deques(among);
        const u32 waiting = held != 0 ? held : worker.backlogs(among);
        if (waiting == 0)
            return {};
        Inner::flush(worker);
        return held != 0 || worker.refill(lowest_bit(waiting)) != 0 ? Turn{lowest_bit(waiting)} : Turn{};
    }
};

static_assert(SWG_LAST_POLICY::next > 1, SWG_BRIEFLY "a policy's file must name it with SWG_POLICY(type)");
using ThisPolicy = Unfolding<SWG_LAST_POLICY::Type>;

} // namespace swg
