// Where a queue's containers get their pages, and how the run fails if they cannot.
#pragma once

#include "queue/records.cuh"
#include "queue/ring.cuh"
#include "runtime/device/core/watchdog.cuh"

namespace swg::detail {

SWG_DEVICE PagePool page_pool(const swg_launch &launch) {
    return {launch.pages, &launch.run->lines.used_fresh.value, &launch.run->free_pages};
}

SWG_DEVICE constexpr SlotSize slot_size(u32 deque) {
    return {quads_at(deque), ask<u32, Deques>(deque, [](auto tag) {
                constexpr u32 BITS = page_bits(quads_of<typename decltype(tag)::Type>);
                return BITS;
            })};
}

SWG_DEVICE PageStack page_stack(const swg_launch &launch, PageStackState &state, u32 deque) {
    return {&state, page_pool(launch), slot_size(deque)};
}

SWG_DEVICE Ring ring_at(const swg_launch &launch, const swg_ring_storage &rings, u32 queue, u32 ring) {
    return Ring::of(rings, ring, page_pool(launch), slot_size(queue));
}

SWG_DEVICE Records join_records(const swg_launch &launch, WorkerMemory &memory) {
    constexpr SlotSize SIZE{ThisProgram::join_quads, page_bits(ThisProgram::join_quads)};
    return {{&memory.kept.records, page_pool(launch), SIZE},
            &launch.run->lines.records,
            &launch.run->free_records,
            launch.most_records};
}

// Each call is one lane's.
struct Supplier {
    const swg_launch &launch;
    u32 deque;
    bool is_for_joins = false;

    SWG_DEVICE bool expired() const { return Watchdog{launch}.expired(); }

    // For a container that holds so many tasks.
    SWG_DEVICE u32 take_page(u32 held) const {
        const bool may_grow = is_for_joins || held < launch.queues[deque].ring.capacity;
        const u32 page = may_grow ? page_pool(launch).take() : NO_PAGE;
        if (page == NO_PAGE)
            Watchdog{launch}.fail(may_grow ? SWG_FAILURE_POOL_FULL : SWG_FAILURE_OVERFLOW_FULL, deque, is_for_joins);
        return page;
    }

    SWG_DEVICE void refuse() const { Watchdog{launch}.fail(SWG_FAILURE_JOINS_FULL, deque, 0); }
};

// PageStack::find may wait for other lanes. Inside a task's own loop, that can cost the whole kernel the knowledge that
// its warps are whole (see reconverge). A call prevents that, but takes a dozen registers.
template <u32 DEQUE>
SWG_OUT_OF_LINE Quad *find_slot_apart(const swg_launch &launch, PageStackState &state, u32 position, u32 end) {
    return page_stack(launch, state, DEQUE).find(position, end, Supplier{launch, DEQUE});
}

// One lane. Calls store(slot) for a position in the stack of a deque or a shelf, unless that is broken.
template <class Store>
SWG_DEVICE void write_paged(const swg_launch &launch, PageStackState &state, u32 deque, u32 position, Store store) {
    const PageStack stack = page_stack(launch, state, deque);
    if (__builtin_expect(stack.write_to_top(position, store), 1))
        return;
    if (Quad *slot = stack.find(position, position + 1, Supplier{launch, deque}))
        store(slot);
}

} // namespace swg::detail
