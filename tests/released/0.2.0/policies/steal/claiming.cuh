// When a worker announces a range, where it looks for one, and how much it claims. The whole warp makes each call.
#pragma once

#include "schedulers/steal/dealing.cuh"

namespace swg::detail {

// What one lane has seen on a board.
struct Sighting {
    u32 queue;
    u32 place;
    u32 pieces;
    bool is_watched; // at every poll

    // A worker watches its own place on each board, and a lone team also the common one. It looks at a few others as it
    // runs dry, and now and then.
    static SWG_DEVICE Sighting look(Worker &worker, u32 among) {
        constexpr u32 LOOKS = QUEUES - PROCEDURES <= 8 ? 4 : 2; // lanes for each board
        const u32 queue = least(PROCEDURES + lane_index() / LOOKS, QUEUES - 1);
        const bool takes = PROCEDURES + lane_index() / LOOKS < QUEUES && (among >> queue & 1) != 0;
        const u32 team = worker.team(queue);
        const bool is_lone = team < worker.lone_teams(queue);
        const u32 draw = worker.random(8 * WARP_LANES);

        const bool is_own = lane_index() % LOOKS == LOOKS - 1; // the higher lane wins
        const bool is_common = lane_index() % LOOKS == 0 && (LOOKS > 2 || draw % 2 == 0);
        const bool is_watched = is_own || (is_common && is_lone);
        const bool roams = worker.idle_polls == 0 ||
                           ((worker.idle_polls + worker.index) % 4 == 0 && (!is_common || draw < WARP_LANES));
        const u32 place =
            is_common ? Worker::COMMON_PLACE : (is_own ? team : draw / 2 + lane_index()) & (worker.places(queue) - 1);
        u32 pieces = takes && (is_watched || roams) ? worker.announced(queue, place) : 0;
        if (const bool yields = pieces != 0 && is_common && !is_lone; __builtin_expect(any(yields), 0)) {
            nap(2048); // time for the lone teams, if they are idle
            pieces = yields ? worker.announced(queue, place) : pieces;
        }
        return {queue, place, pieces, takes && is_watched};
    }

    // The lanes that have seen pieces. A team that stands prefers its own width, and any other worker the wide ranges.
    SWG_DEVICE u32 lookers(const Worker &worker) const {
        const u32 all = ballot(pieces != 0);
        if (TEAMS != Teams::MEETING || QUEUES == PROCEDURES + 1)
            return all;
        const u32 warps = Worker::warps(Worker::procedure(queue));
        const u32 fitting = all & ballot(worker.team_warps != 0 ? warps == worker.team_warps : warps > 1);
        return fitting != 0 ? fitting : all;
    }
};

struct Claimer {
    u32 last_claim = 0;
    u32 most_pieces = 0;    // that the last claim allowed
    u32 board_was_full = 0; // when
    u32 hover_cycles = 0;

    // Announces the top range if it is large: but not one that was claimed, and not soon after a board was full, since
    // every try goes to the same few words. This worker keeps a first claim, or it would be the last to start.
    SWG_DEVICE bool announce(Worker &worker, u32 queue, bool has_claimed) {
        constexpr u32 LEAST_PIECES = 32;
        if (board_was_full != 0 && worker.now - board_was_full < BRIEF_CYCLES)
            return false;
        const u32 pieces = worker.pieces(queue);
        if (pieces < LEAST_PIECES || (has_claimed && pieces <= greatest(most_pieces, FIRST_PIECES)))
            return false;
        const u32 share = pieces >> (highest_bit(worker.teams(queue)) + 1);
        const bool is_announced = worker.announce(queue, least(greatest(share, 1U), FIRST_PIECES));
        board_was_full = is_announced ? 0 : worker.now | 1;
        return is_announced;
    }

    // Ranges often come one after another. A worker that has lately waited for one then waits again in a tight loop,
    // since the usual poll takes microseconds. Its mailbox is open.
    SWG_DEVICE void hover(const Worker &worker, u32 idle_since, Sighting &sighting, Delivery &delivery) {
        while (!any(sighting.pieces != 0) && delivery.count == 0) {
            if (shuffle(cycles(), 0) - idle_since >= hover_cycles || worker.is_wanted()) {
                hover_cycles = 0;
                return;
            }
            sighting.pieces = sighting.is_watched ? worker.announced(sighting.queue, sighting.place) : 0;
            delivery = mailboxes_of(worker).peek(worker.index);
        }
    }

    // How many pieces to claim, after so many idle cycles. An even share at first and then half of one, so claims
    // shrink toward the range's end. They are also kept brief, since a worker does not look at the backlogs meanwhile.
    SWG_DEVICE u32 size_claim(const Worker &worker, const Sighting &sighting, u32 waited) {
        constexpr u32 LONGEST_HOVER = 1U << 15;
        const u32 since = worker.now - last_claim;
        last_claim = worker.now;
        if (waited != 0 && most_pieces != 0)
            hover_cycles = waited < 2 * LONGEST_HOVER ? least(2 * waited, LONGEST_HOVER) : 0;
        const bool was_brief = most_pieces != 0 && waited == 0 && since < BRIEF_CYCLES;
        const bool was_long = waited == 0 && since > 4 * BRIEF_CYCLES;
        most_pieces = was_brief ? least(4 * most_pieces, Worker::MOST_CLAIMED)
                                : greatest(was_long ? most_pieces / 2 : most_pieces, FIRST_PIECES);

        const u32 sharers = ((worker.teams(sighting.queue) - 1) >> highest_bit(worker.places(sighting.queue))) + 1;
        if (sighting.pieces <= sharers || sighting.place == Worker::COMMON_PLACE)
            return 1;
        return least(divide_up(sighting.pieces, waited != 0 ? sharers : 2 * sharers), most_pieces);
    }

private:
    static constexpr u32 BRIEF_CYCLES = 1U << 16;
    // Of a claim, before it is known how long they take. Fewer where they could keep a team waiting.
    static constexpr u32 FIRST_PIECES = (WIDE_QUEUES & RANGE_QUEUES) != 0 ? 4 : 32;
};

} // namespace swg::detail
