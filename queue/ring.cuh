// A first-in, first-out queue in global memory for any number of producers and consumers, after the Broker Queue.
//
// A warp gets the positions of a whole batch with one fetch-and-add, and never retries. Each slot has a ticket that
// says who may use it next: the producer of this lap, then its consumer. A warp therefore waits only for the slot's
// previous user, which is already at work on it. Positions and tickets wrap at 2^32 together.
#pragma once

#include "queue/deque.cuh"
#include "queue/storage.h"

namespace swg {

struct Ring {
    swg_ring_ends *ends;
    u32 *ready_count;
    u32 *tickets;
    Quad *slots;
    u32 capacity;
    u32 mask;
    u32 quads; // per task

    static SWG_DEVICE Ring of(const swg_ring_storage &storage, u32 index, u32 quads) {
        const u64 first = u64{index} * (storage.mask + 1);
        return {storage.ends + index,
                storage.ready + index,
                storage.tickets + first,
                static_cast<Quad *>(storage.payloads) + first * quads,
                storage.capacity,
                storage.mask,
                quads};
    }

    // One lane. A hint that take would find something.
    SWG_DEVICE i32 ready() const { return static_cast<i32>(load_relaxed(ready_count)); }

    // The whole warp appends `count` tasks: a lane writes source(i) for i = first, first + 32, ... Returns the length
    // reached. If that is over the capacity, nothing was written and the ring is of no more use.
    template <class Source, class Watchdog>
    SWG_DEVICE u32 put(u32 count, u32 first, Source source, const Watchdog &watchdog) const {
        const u32 start = once_per_warp([&] { return fetch_add(&ends->tail.value, count); });
        const u32 length = once_per_warp([&] { return length_to(start + count); });
        if (length > capacity)
            return length;

        const auto write = [&](u32 i) { copy_quads(slot(start + i), source(i), quads); };
        if (!use_slots(start, count, first, PRODUCER, watchdog, write))
            return length;
        sync_warp();
        in_first_lane([&] { fetch_add(ready_count, count); });
        return length;
    }

    // The same, where each lane has a Ring of its own and a task for it, or null. `group` is the lanes that have a task
    // for this lane's ring.
    template <class Watchdog>
    SWG_DEVICE u32 put_each(u32 group, const Quad *task, const Watchdog &watchdog) const {
        const u32 count = count_bits(group);
        const bool leads = task != nullptr && rank_among(group) == 0;
        const u32 start = leads ? fetch_add(&ends->tail.value, count) : 0;
        const u32 length = leads ? length_to(start + count) : 0;
        const u32 position = shuffle(start, lowest_bit(group)) + rank_among(group);
        const auto write = [&](u32 /*i*/) { copy_quads(slot(position), task, quads); };
        if (any(length > capacity) || !use_slots(position, task != nullptr ? 1 : 0, 0, PRODUCER, watchdog, write))
            return length;
        sync_warp();
        if (leads)
            fetch_add(ready_count, count);
        return length;
    }

    // The whole warp moves up to `wanted` tasks into the empty deque, the oldest on top, and learns how many.
    template <class Watchdog>
    SWG_DEVICE u32 take(const Deque &deque, u32 wanted, const Watchdog &watchdog) const {
        const u32 count = once_per_warp([&] { return admit(wanted); });
        if (count == 0)
            return 0;
        const u32 start = once_per_warp([&] { return fetch_add(&ends->head.value, count); });

        const auto read = [&](u32 i) { copy_quads(deque.slot(count - 1 - i), slot(start + i), quads); };
        if (!use_slots(start, count, lane_index(), CONSUMER, watchdog, read))
            return 0;
        deque.resize(count);
        return count;
    }

private:
    // A ticket is the first position of a lap, plus one of these.
    static constexpr u32 PRODUCER = 0;
    static constexpr u32 CONSUMER = 1;

    SWG_DEVICE u32 *ticket(u32 position) const { return tickets + (position & mask); }
    SWG_DEVICE Quad *slot(u32 position) const { return slots + u64{position & mask} * quads; }

    SWG_DEVICE u32 length_to(u32 end) const {
        // Signed, because consumers may already hold positions beyond ours.
        const auto look = [&] { return greatest(static_cast<i32>(end - load_relaxed(&ends->head.value)), 0); };
        const auto length = static_cast<u32>(look());
        if (length <= capacity)
            return length;
        acquire(&ends->tail.value); // pairs with nothing: it only rules out a head older than our tail
        return static_cast<u32>(look());
    }

    // Asks for all and gives back what was not there. `ready` may dip below zero meanwhile, but never overstates.
    SWG_DEVICE u32 admit(u32 wanted) const {
        const auto found = static_cast<i32>(fetch_add(ready_count, 0 - wanted));
        const u32 count = least(static_cast<u32>(greatest(found, 0)), wanted);
        if (count < wanted)
            fetch_add(ready_count, wanted - count);
        return count;
    }

    // A lane calls use(i) for i = first, first + 32, ... as each slot's ticket allows, and passes the ticket on. Lanes
    // do not wait for each other, but they do loop together. False if the run was stopped first.
    template <class Watchdog, class Use>
    SWG_DEVICE bool use_slots(u32 start, u32 count, u32 first, u32 role, const Watchdog &watchdog, Use use) const {
        SWG_NO_UNROLL
        for (u32 i = first; any(i < count);) {
            const u32 position = start + i;
            const u32 lap = position & ~mask;
            const bool mine = i < count && load_relaxed(ticket(position)) == lap + role;
            if (mine) {
                acquire(ticket(position)); // pairs with the release below, by the slot's last user
                use(i);
                store_release(ticket(position), role == PRODUCER ? lap + CONSUMER : lap + mask + 1);
                i += WARP_LANES;
            }
            if (!any(mine) && any(watchdog.expired()))
                return false;
        }
        return true;
    }
};

} // namespace swg
