// Dependency counters: what an arriving task stages, and what its worker then does with it.
//
// A counter holds the arrivals so far, and a bit that says that a worker follows it. That worker spawns the successor
// if the count is complete before it withdraws; otherwise the last to arrive does.
#pragma once

#include "runtime/device/profile/activity.cuh"
#include "runtime/device/worker/worker_task.cuh"

namespace swg {

constexpr u32 FOLLOWED = 1U << 31;

template <class P>
template <class Q>
SWG_DEVICE void Task<P>::arrive(Counter &counter, u32 arrivals, const typename Q::Payload &successor, bool follow) {
    static_assert(Q::dependent,
                  SWG_BRIEFLY "a procedure that waits at counters declares static constexpr bool dependent = true");
    if (arrivals <= 1)
        spawn<Q>(successor);
    else
        spawn<Arrival<Q>>({&counter, arrivals, follow ? 1U : 0U, successor});
}

// One lane, with a staged arrival or none. All 32 call each function together.
template <class P>
struct Arriver {
    const TaskContext &context;
    typename Arrival<P>::Payload arrival;

    // With `patience`, one lane of the warp may follow its counter for so many cycles.
    SWG_DEVICE void send(bool present, u32 patience) const {
        const u32 willing = ballot(present && patience != 0 && arrival.follow != 0);
        const bool follows = willing == 1U << lane_index();
        u32 before = 0;
        if (present) // pairs with the acquire in release_successor
            before = fetch_add_release(word(), follows ? FOLLOWED + 1 : 1);
        if (present && (follows ? before : before & ~FOLLOWED) >= arrival.arrivals)
            Watchdog{context.launch}.fail(SWG_FAILURE_COUNTER_MISUSED, queue_of<P>, 0);
        if (present && before == 0)
            count_waiting(1);

        bool releases = present && before + 1 == arrival.arrivals;
        const bool waits = follows && !releases;
        if (any(waits)) {
            activity().switch_to(SWG_DOING_FOLLOWING, queue_of<P>);
            releases |= await(waits, any(releases) ? 0 : patience);
            activity().switch_to(SWG_DOING_SCHEDULING);
        }
        if (releases)
            release_successor();
        reconverge();
    }

private:
    SWG_DEVICE Activity activity() const { return {context.launch, *context.spawns_to}; }
    SWG_DEVICE u32 *word() const { return &arrival.counter->arrived; }
    SWG_DEVICE void count_waiting(u32 change) const {
        shared_fetch_add(&context.spawns_to->waiting[queue_of<P>], change);
    }

    // Whether this lane waited and its counter became complete. If not, it follows no longer.
    SWG_DEVICE bool await(bool waits, u32 patience) const {
        const u32 complete = FOLLOWED + arrival.arrivals;
        const u32 start = cycles();
        while (any(waits && cycles() - start < patience))
            if (any(waits && load_relaxed(word()) == complete))
                return waits;
        return waits && fetch_add(word(), FOLLOWED) == complete;
    }

    SWG_DEVICE void release_successor() const {
        acquire(word()); // pairs with the release in send, of every arrival
        store_relaxed(word(), 0);
        count_waiting(~0U);
        stage<P, true>(context, arrival.successor);
    }
};

} // namespace swg
