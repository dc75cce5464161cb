// Where a large range is announced, so that all idle workers see it at once and help themselves.
//
// The board has 32 places, since one word could not serve thousands of workers. A range is cut into equal pieces and
// spread over the places that are free; a small one goes to a 33rd. A claim is one fetch-and-add on a place's count of
// pieces. Only then does the claimer read the range, so it does not matter if the place has changed hands since the
// claimer looked.
//
//     free --announcer: `unread` above 0--> taken --announcer: `left` above 0--> open --claimers: both back to 0-->
//     free
#pragma once

#include "queue/deque.cuh"
#include "queue/storage.h"

namespace swg::detail {

// The first quad of a range in a queue. The payload that its tasks are made from follows.
struct Span {
    u64 first;
    u64 count;

    static SWG_DEVICE Span of(const Quad *range) {
        const Quad quad = *range;
        Span span;
        memcpy(&span, &quad, sizeof span);
        return span;
    }

    SWG_DEVICE void store(Quad *range) const {
        Quad quad;
        memcpy(&quad, this, sizeof quad);
        *range = quad;
    }
};

// A span as pieces of 2^shift tasks, the last perhaps shorter.
struct Pieces {
    Span span;
    u32 shift;

    // Whole batches, and few enough that the pieces of all boards add up in 32 bits.
    static SWG_DEVICE Pieces of(Span span, u32 batch) {
        constexpr u32 MOST_BITS = 20;
        const auto high = static_cast<u32>(span.count >> 32);
        const u32 bits = high != 0 ? 32 + highest_bit(high) : highest_bit(static_cast<u32>(span.count));
        return {span, greatest(highest_bit(batch) + MOST_BITS, bits) - MOST_BITS};
    }

    SWG_DEVICE u32 count() const { return static_cast<u32>((span.count - 1) >> shift) + 1; }

    SWG_DEVICE Span between(u32 begin, u32 end) const {
        const u64 before = u64{begin} << shift;
        return {span.first + before, (end == count() ? span.count : u64{end} << shift) - before};
    }

    // One of `parts` even parts, of which there may be no more than pieces, and 32 at most.
    SWG_DEVICE Pieces part(u32 nth, u32 parts) const {
        return {between(count() * nth / parts, count() * (nth + 1) / parts), shift};
    }
};

// The whole warp makes each call, except `left`.
struct RangeBoard {
    swg_range_place *places;

    // One lane. A hint: the pieces that a claim would find.
    SWG_DEVICE u32 left(u32 place) const {
        return static_cast<u32>(greatest(static_cast<i32>(load_relaxed(&places[place].left)), 0));
    }

    // Spreads the range over those of the first `most_places` that are free. False if none is.
    SWG_DEVICE bool spread(const Pieces &pieces, const Quad *range, u32 quads, u32 most_places) const {
        const bool has_place = lane_index() < least(most_places, pieces.count()) && take(lane_index());
        const u32 holders = ballot(has_place);
        if (has_place)
            fill(lane_index(), pieces.part(rank_among(holders), count_bits(holders)), range, quads);
        reconverge();
        return holders != 0;
    }

    // All of it at one place. False if that is not free.
    SWG_DEVICE bool announce_at(u32 index, const Pieces &pieces, const Quad *range, u32 quads) const {
        const bool has_place = lane_index() == 0 && take(index);
        if (has_place)
            fill(index, pieces, range, quads);
        reconverge();
        return any(has_place);
    }

    // Adds up to `wanted` pieces to the deque, as one range, and returns how many. Ask for few, and only after `left`
    // has shown some: claims that come too late push the count below zero.
    template <class Meanwhile>
    SWG_DEVICE u32 claim(u32 index, u32 wanted, const Deque &deque, Meanwhile meanwhile) const {
        swg_range_place &place = places[index];
        const u32 before = lane_index() == 0 ? fetch_add(&place.left, 0 - wanted) : 0;
        meanwhile();
        const auto found = static_cast<i32>(shuffle(before, 0));
        if (found <= 0)
            return 0;
        in_first_lane([&] { acquire(&place.left); }); // pairs with the release in fill
        const u32 size = deque.size();
        Quad *slot = deque.slot(size);
        const u32 shift = load_relaxed(&place.shift);
        SWG_NO_UNROLL
        for (u32 i = lane_index(); i < 4 * deque.quads; i += WARP_LANES)
            slot[i / 4].words[i % 4] = load_relaxed(&place.range[i]);
        reconverge();

        const u32 claimed = least(wanted, static_cast<u32>(found));
        if (lane_index() == 0) {
            const Pieces all{Span::of(slot), shift};
            const u32 begin = all.count() - static_cast<u32>(found);
            all.between(begin, begin + claimed).store(slot);
        }
        deque.resize(size + 1);
        // Lets the next announcer overwrite the place. The loads above have returned, since their values are in the
        // deque, so this needs no release, whose fence would delay every task by a trip to memory.
        in_first_lane([&] { fetch_add(&place.unread, 0 - claimed); });
        return claimed;
    }

private:
    // One lane, both.
    SWG_DEVICE bool take(u32 index) const { return compare_exchange(&places[index].unread, 0, 1) == 0; }

    SWG_DEVICE void fill(u32 index, const Pieces &pieces, const Quad *range, u32 quads) const {
        swg_range_place &place = places[index];
        Quad head;
        pieces.span.store(&head);
        SWG_NO_UNROLL
        for (u32 q = 0; q < quads; q++) {
            const Quad quad = q == 0 ? head : range[q];
            SWG_UNROLL
            for (u32 i = 0; i < 4; i++)
                store_relaxed(&place.range[4 * q + i], quad.words[i]);
        }
        store_relaxed(&place.shift, pieces.shift);
        store_relaxed(&place.unread, pieces.count());
        store_release(&place.left, pieces.count()); // pairs with the acquire in claim
    }
};

} // namespace swg::detail
