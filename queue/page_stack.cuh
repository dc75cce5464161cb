// A worker's private stack of tasks in global memory: a chain of pages, each linked to the one below.
//
// Lanes of a running team add to it side by side, each at a position that it has reserved, counted from the stack's
// settled top. The lane whose position is the first of a page takes that page, and the others wait for it. Once the
// team has finished, the worker settles what they added.
#pragma once

#include "queue/deque.cuh"
#include "queue/page_pool.cuh"

namespace swg::detail {

// In shared memory, zeroed at the start.
struct alignas(Quad) PageStackState {
    u64 top;  // its page in the low half; in the high half, the position at which that page ends
    u32 size; // settled
    u32 note; // the owner's to use
};

// The whole warp makes each call, except where it says otherwise. `supplier.take_page(tasks held)` gives a page, or
// fails the run and gives NO_PAGE. The stack is then broken, and drops its tasks.
struct PageStack {
    PageStackState *state;
    PagePool pool;
    SlotSize slots;

    // The tasks of one page.
    struct Part {
        u32 page;
        u32 count;
    };

    SWG_DEVICE u32 size() const { return state->size; }
    SWG_DEVICE u32 pages() const { return (size() + slots.per_page() - 1) >> slots.page_bits; }
    SWG_DEVICE Quad *slot(u32 page, u32 index) const { return pool.page(page) + index * slots.quads; }
    SWG_DEVICE Part top_part() const { return {top().page, slots.per_page() - top().end}; }

    // One lane, which has reserved the positions from `position` up to `end`. Returns the slot of the first; or null if
    // the stack is broken. It opens the pages of all of them, so that no other lane waits while it fills them.
    template <class Supplier>
    SWG_DEVICE Quad *find(u32 position, u32 end, const Supplier &supplier) const {
        Top seen = shared_top();
        SWG_NO_UNROLL
        while (seen.end < end) // one loop for all, since the lane that must open a page may be this one's neighbour
            seen = seen.end >= position ? open_page(seen, supplier) : top_after_yielding();
        const u32 after = seen.end - position - 1; // others may have opened later pages meanwhile
        return seen.end == BROKEN ? nullptr : slot_before(page_below(seen.page, after >> slots.page_bits), after);
    }

    // One lane. The usual case, in a few instructions: calls store(slot) if the position is in the top page.
    template <class Store>
    SWG_DEVICE bool write_to_top(u32 position, Store store) const {
        const Top seen = shared_top();
        const u32 after = seen.end - position - 1;
        Quad *last = slot(seen.page, slots.per_page() - 1);
        if (after < slots.per_page())
            store(last - after * slots.quads);
        return after < slots.per_page();
    }

    // For the only lane that writes: the slots of the top page from this position on.
    struct Room {
        Quad *slots;
        u32 count;
    };
    SWG_DEVICE Room room_from(u32 position) const {
        const u32 count = top().end == BROKEN ? 0 : top().end - position;
        return {slot(top().page, slots.per_page() - count), count};
    }

    // Adds the first `count` positions, all written, to the stack.
    SWG_DEVICE void settle(u32 count) const {
        const Top seen = top();
        set(seen.end == BROKEN ? Top{} : Top{seen.page, seen.end - count}, seen.end == BROKEN ? 0 : size() + count);
    }

    // Moves up to `most` of the newest tasks into the empty deque, and returns how many. The stack keeps its last
    // page even if that is empty now, since a deque that has been crowded once likely will be again.
    SWG_DEVICE u32 pop(const Deque &deque, u32 most) const {
        const Part part = top_part();
        const u32 count = least(part.count, most);
        const Quad *from = slot(part.page, part.count - count);
        SWG_NO_UNROLL
        for (u32 round = 0; round < count * slots.quads; round += WARP_LANES)
            if (const u32 i = round + lane_index(); i < count * slots.quads)
                copy_async(deque.slots + i, from + i);
        drop(count, true);
        deque.resize(count);
        return count;
    }

    // Forgets the newest tasks, of the top page only, once they have been read.
    SWG_DEVICE void drop(u32 count, bool keeps_last_page = false) const {
        const Part part = top_part();
        const bool empties = count == part.count && (count != size() || !keeps_last_page);
        const u32 page = empties ? *pool.link(part.page) : part.page;
        wait_for_copies();
        set({page, empties ? 0 : top().end + count}, size() - count);
        if (empties && lane_index() == 0)
            pool.give(part.page);
        reconverge();
    }

    // Takes off a page for each of these lanes, for another stack to adopt. Returns this lane's.
    SWG_DEVICE Part detach(u32 lanes) const {
        Part own{};
        Part next = top_part();
        u32 left = size();
        SWG_NO_UNROLL
        for (; lanes != 0; lanes &= lanes - 1) {
            if (lane_index() == lowest_bit(lanes))
                own = next;
            left -= next.count;
            next = {shuffle(*pool.link(next.page), 0), slots.per_page()};
        }
        set({next.page, 0}, left);
        if (own.page != NO_PAGE)
            *pool.link(own.page) = own.count; // it travels with the page
        sync_warp();
        return own;
    }

    // Makes a detached page the whole of this empty stack.
    SWG_DEVICE void adopt(u32 page) const {
        const u32 count = shuffle(*pool.link(page), 0);
        const Top kept = top();
        if (kept.end != 0 && lane_index() == 0)
            pool.give(kept.page);
        reconverge();
        set({page, slots.per_page() - count}, count);
    }

    // Empties the stack, and calls read(first slot, count) for each of its pages, which may write tasks to it anew: no
    // more than it has read. The stack keeps its top page for those, even if none comes.
    template <class Read>
    SWG_DEVICE void rewrite(Read read) const {
        const Part kept = top_part();
        u32 left = size();
        set({kept.page, slots.per_page()}, 0);
        SWG_NO_UNROLL
        for (Part part = kept; left != 0;) {
            const u32 below = *pool.link(part.page);
            read(slot(part.page, 0), part.count);
            sync_warp();
            if (part.page != kept.page && lane_index() == 0)
                pool.give(part.page);
            reconverge();
            left -= part.count;
            part = {shuffle(below, 0), slots.per_page()};
        }
    }

private:
    static constexpr u32 BROKEN = 1U << 31; // in place of the end, and above every position

    struct Top {
        u32 page;
        u32 end;

        static SWG_DEVICE Top of(u64 word) { return {static_cast<u32>(word), static_cast<u32>(word >> 32)}; }
        SWG_DEVICE u64 word() const { return u64{end} << 32 | page; }
    };

    SWG_DEVICE Top top() const { return Top::of(state->top); }

    // While lanes write. Pairs with the release in open_page.
    SWG_DEVICE Top shared_top() const { return Top::of(shared_load_acquire(&state->top)); }

    // Under racecheck, lanes that spin without a nap never let their neighbour open the page.
    SWG_DEVICE Top top_after_yielding() const {
        nap(0);
        return shared_top();
    }

    SWG_DEVICE void set(Top top, u32 size) const {
        sync_warp(); // every lane has read the state
        in_first_lane([&] {
            state->top = top.word();
            state->size = size;
        });
    }

    template <class Supplier>
    SWG_DEVICE Top open_page(Top below, const Supplier &supplier) const {
        const u32 page = supplier.take_page(size() + below.end);
        if (page != NO_PAGE)
            *pool.link(page) = below.page;
        const Top opened{page, page == NO_PAGE ? BROKEN : below.end + slots.per_page()};
        // Pairs with the acquire in shared_top, which so learns the link, and that the page's last users have finished.
        shared_store_release(&state->top, opened.word());
        return opened;
    }

    SWG_DEVICE Quad *slot_before(u32 page, u32 after) const { return slot(page, ~after & (slots.per_page() - 1)); }

    SWG_DEVICE u32 page_below(u32 page, u32 steps) const {
        SWG_NO_UNROLL
        for (; steps != 0; steps--)
            page = *pool.link(page);
        return page;
    }
};

} // namespace swg::detail
