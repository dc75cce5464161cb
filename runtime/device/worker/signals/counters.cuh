// Dependency counters: what an arriving task stages, and what its worker then does with it.
//
// A counter holds the arrivals so far, and a bit that says that a worker follows it. That worker spawns the successor
// if the count is complete before it withdraws; otherwise the last to arrive does.
#pragma once

#include "runtime/device/profile/activity.cuh"
#include "runtime/device/worker/meeting.cuh"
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
    const detail::Meeting &meeting;
    typename Arrival<P>::Payload arrival;

    // With `patience`, one lane of the warp may follow its counter for so many cycles.
    SWG_DEVICE void send(bool present, bool combines, u32 patience) const {
        const u32 willing = ballot(present && patience != 0 && arrival.follow != 0);
        const bool follows = willing == 1U << lane_index();
        const u32 combined =
            combines ? detail::combine_signals(present && !follows, word()) : (present && !follows ? 1 : 0);
        // If this worker has made all the arrivals, nobody else need know.
        const bool has_all = combined != 0 && combined == arrival.arrivals;
        const u32 count = has_all ? 0 : combined + (follows ? 1 : 0);
        u32 before = 0;
        if (count != 0) // pairs with the acquire in clear_counter
            before = fetch_add_release(word(), follows ? FOLLOWED + 1 : count);
        if (count != 0 && (follows ? before : before & ~FOLLOWED) + count > arrival.arrivals)
            Watchdog{context.launch}.fail(SWG_FAILURE_COUNTER_MISUSED, queue_of<P>, 0);
        if (count != 0 && before == 0)
            count_waiting(1);

        bool releases = count != 0 && before + count == arrival.arrivals;
        const bool waits = follows && !releases;
        if (any(waits)) {
            activity().switch_to(SWG_DOING_FOLLOWING, queue_of<P>);
            releases |= await(waits, any(releases || has_all) ? 0 : patience);
            activity().switch_to(SWG_DOING_SCHEDULING);
        }
        if (releases)
            clear_counter();
        if (releases || has_all)
            stage<P, true>(context, arrival.successor);
        reconverge();
    }

private:
    SWG_DEVICE Activity activity() const { return {context.launch, *context.spawns_to}; }
    SWG_DEVICE bool keeps_others_waiting() const { return TEAMS == Teams::MEETING && any(meeting.lane_sees_rival()); }
    SWG_DEVICE u32 *word() const { return reinterpret_cast<u32 *>(arrival.counter); } // null with no arrival
    SWG_DEVICE void count_waiting(u32 change) const {
        shared_fetch_add(&context.spawns_to->waiting[queue_of<P>], change);
    }

    // Whether this lane waited and its counter became complete. If not, it follows no longer.
    SWG_DEVICE bool await(bool waits, u32 patience) const {
        const u32 complete = FOLLOWED + arrival.arrivals;
        const u32 start = cycles();
        while (any(waits && cycles() - start < patience) && !keeps_others_waiting())
            if (any(waits && load_relaxed(word()) == complete))
                return waits;
        return waits && fetch_add(word(), FOLLOWED) == complete;
    }

    SWG_DEVICE void clear_counter() const {
        acquire(word()); // pairs with the release in send, of every arrival
        store_relaxed(word(), 0);
        count_waiting(~0U);
    }
};

} // namespace swg
