// Where a running task's spawn is stored: in the worker's deque, or past its end in the stack. Nobody sees it until the
// worker settles its deques, after the team has finished. Each call is one lane's.
#pragma once

#include "runtime/device/core/task.cuh"
#include "runtime/device/worker/supplier.cuh"

namespace swg::detail {

// A task that feeds another procedure is the kind that spawns in a long loop. The tasks of a tree need the registers
// that a call would take, unless they have joins: shared memory then limits the warps.
template <class P, class Q>
constexpr bool feeds = !same_type<Q, P> && !same_type<Q, Range<P>> && !same_type<Q, Arrival<P>> &&
                       !same_type<Q, Fulfilment> && !same_type<Q, Completion<P>> && Procedures::has<P>;

// The lane has reserved the deque's slots from `index` up to `end`, all past its capacity.
template <class Q, bool Feeds>
SWG_DEVICE Quad *find_slot(const TaskContext &context, u32 index, u32 end) {
    constexpr u32 DEQUE = queue_of<Q>;
    const u32 capacity = context.launch.queues[DEQUE].deque_capacity;
    PageStackState &state = context.spawns_to->kept.stacks[DEQUE];
    if constexpr (Feeds || HAS_JOINS)
        return find_slot_apart<DEQUE>(context.launch, state, index - capacity, end - capacity);
    else
        return page_stack(context.launch, state, DEQUE)
            .find(index - capacity, end - capacity, Supplier{context.launch, DEQUE});
}

// While the same Lanes, 1 or 32, are the only ones to spawn, they can count the slots of the top page in registers.
template <class Q, u32 Lanes>
struct OwnSlots {
    SpawnLoop &loop;
    const Deque &deque;

    SWG_DEVICE void take(const PageStack &stack, u32 top) const {
        const PageStack::Room room = stack.room_from(top - deque.capacity);
        loop.own_slots = room.count / Lanes;
        loop.top = top;
        loop.slot = room.slots + lane_index() % Lanes * quads_of<Q>;
    }

    template <class Store>
    SWG_DEVICE void fill(Store store) const {
        store(loop.slot);
        loop.slot += Lanes * quads_of<Q>;
        loop.top += Lanes;
        deque.counts->top = loop.top;
        loop.own_slots--;
    }
};

// FewLanes is a guess at which way to reserve is faster. A lane that gets to a new page is likely spawning in a loop,
// and then knows better: it reserves together with its company, or if it is alone, needs no atomics at all.
//
// Nor do the lanes of a warp task, with InStep, while all 32 come here together. A lane that spawns apart gives up its
// slots. The others can then no longer find all 32 with slots, and so give up theirs.
template <class Q, bool FewLanes, bool Feeds = false, bool InStep = false, class Store>
SWG_DEVICE void stage_with(const TaskContext &context, Store store) {
    const Deque deque = deque_at(context.launch, *context.spawns_to, queue_of<Q>);
    SpawnLoop &loop = context.loops[queue_of<Q>];
    const OwnSlots<Q, InStep ? WARP_LANES : 1> own{loop, deque};
    if (!FewLanes && loop.own_slots != 0)
        return own.fill(store);
    if (InStep && loop.own_slots != 0 && lanes_here() == ALL_LANES) {
        own.fill(store);
        return sync_warp(); // so that no lane's count overwrites another's later reservation
    }
    if (InStep)
        loop.own_slots = 0;
    const u32 index = FewLanes && !loop.has_company ? deque.reserve_alone() : deque.reserve(1);
    if (__builtin_expect(index < deque.capacity, 1))
        return store(deque.slot(index));

    const PageStack stack = page_stack(context.launch, context.spawns_to->kept.stacks[queue_of<Q>], queue_of<Q>);
    const bool loops = ++loop.overflows > SpawnLoop::FEW; // so the compiler drops the rest from a task with no loop
    if (__builtin_expect(stack.write_to_top(index - deque.capacity, store), 1)) {
        if (InStep && loops && lanes_here() == ALL_LANES) {
            sync_warp(); // all have reserved
            own.take(stack, deque.size());
            sync_warp(); // all have read the size
        }
        return;
    }
    loop.has_company = loops && count_bits(lanes_here()) > SpawnLoop::FEW;
    if (Quad *slot = find_slot<Q, Feeds>(context, index, index + 1))
        store(slot);
    if (!FewLanes && loops && context.is_alone)
        own.take(stack, index + 1);
}

} // namespace swg::detail
