// How the warps of a block, each a worker in its own right, form teams for wide tasks. Several teams may form and stand
// at once. A team takes a fixed stretch of warps, which gives it its ranks, scratch memory and barrier.
//
//     FREE --has a wide turn: wishes for a stretch--> CALLING --engages it--> GATHERING --whole--> LEADING
//      | ^                                              |                                            |
//      | '------------------------------ dismisses the team, or is dismissed -----------------------+
//      '--is called--> GATHERING --whole--> SERVING     '--is called first: serves, then calls again
//
// A warp that has work which it cannot start makes a *wish*: for a stretch, or just for itself. No team forms against
// an older wish, and one that stands gives way to any wish once it has had its time. So the oldest wish always comes
// true.
//
// A warp inside a barrier cannot see that the run was stopped, so members first gather in a spin that they can leave.
// One word decides: once none of a team is `missing` nobody may leave, and once one has left the team is never whole.
#pragma once

#include "runtime/device/core/task.cuh"

namespace swg::detail {

// The whole warp makes each call, except where it says "any lane".
struct Meeting {
    const u32 warp;
    Stretch team{0, TEAMS == Teams::FIXED ? BLOCK_WARPS : 0}; // that this warp is in
    bool leads = TEAMS == Teams::FIXED && warp == 0;
    bool looks_idle = false;
    u32 wish = 0;  // as published
    u32 since = 0; // the clock as the team formed, or as this warp left it

    // ---- Any lane ----

    SWG_DEVICE bool serves() const { return team.warps != 0 && !leads; }

    SWG_DEVICE bool wishes_for_team() const { return MeetingRoom::is_for_team(wish); }

    // Acquires the release in try_to_call.
    SWG_DEVICE bool is_called() const { return (shared_load_acquire(&room().missing) >> warp & 1) != 0; }

    // Lane w: whether warp w waits for this one, or for its team.
    SWG_DEVICE bool lane_sees_rival() const {
        return leads ? (MeetingRoom::wished_warps(room().lane_wish()) & team.bits()) != 0 : is_called();
    }

    // ---- Wishes ----

    // A wish that changes keeps its age.
    SWG_DEVICE void wish_for(Stretch stretch) {
        const u32 age =
            wish != 0 ? wish & ~(TICKET - 1) : once_per_warp([&] { return shared_fetch_add(&room().tickets, TICKET); });
        publish_wish(age + stretch.warps * WARP_LANES + stretch.first);
    }

    SWG_DEVICE void drop_wish() {
        if (wish != 0)
            publish_wish(0);
    }

    // For Worker::team_is_ready, where it is only a hint.
    SWG_DEVICE void show_idle(bool is_idle) {
        if (is_idle != looks_idle)
            in_first_lane([&] { shared_fetch_add(&room().idle, is_idle ? 1U << warp : 0 - (1U << warp)); });
        looks_idle = is_idle;
    }

    // ---- Forming and ending a team ----

    enum class Answer { LEADS, IS_CALLED, MUST_LEAVE };

    // Waits until this warp has called a team of so many warps, or another has called this warp, or the run has stopped
    // or paused.
    SWG_DEVICE Answer call(u32 warps, const Watchdog &watchdog) {
        const Stretch stretch = Stretch::around(warp, warps);
        wish_for(stretch);
        const u32 start = cycles();
        for (u32 spins = 1; !any(is_called()); spins++) {
            if (try_to_call(stretch))
                return Answer::LEADS;
            if (once_per_warp([&] { return must_leave(watchdog, spins, start); }))
                return Answer::MUST_LEAVE;
            nap(NAP_NS);
        }
        return Answer::IS_CALLED;
    }

    // Once called, waits until the team is whole; then every member must enter its barrier. False if the run was
    // stopped or paused first.
    SWG_DEVICE bool gather(const Watchdog &watchdog) {
        sync_warp(); // passes one lane's acquire on to the others
        const Call call = shuffle(room().calls[warp], 0);
        const bool is_whole = once_per_warp([&] { return join_and_wait(call.stretch.bits(), watchdog); });
        reconverge();
        if (!is_whole)
            return false;
        team = call.stretch;
        leads = call.leader == warp;
        since = shuffle(cycles(), 0);
        if (leads)
            drop_wish();
        return true;
    }

    // Every warp of the team, after its last barrier.
    SWG_DEVICE void part() {
        if (TEAMS == Teams::MEETING && leads) // pairs with the acquire in try_to_call
            in_first_lane([&] { shared_fetch_and_acq_rel(&room().engaged, ~team.bits()); });
        team.warps = 0;
        leads = false;
        since = shuffle(cycles(), 0);
    }

    SWG_DEVICE void sync() const { sync_stretch(team.first, team.warps * WARP_LANES); }
    SWG_DEVICE Post &post() const { return block_memory().posts[team_slot(team.first)]; }

    // The leader posts no tasks, which tells the members to go.
    SWG_DEVICE void dismiss() {
        if (!leads)
            return;
        if (lane_index() == 0)
            post().count = 0;
        reconverge();
        sync();
        sync(); // all have read the post, which the next team may write
        part();
    }

private:
    static constexpr u32 TICKET = MeetingRoom::TICKET;
    static constexpr u32 NAP_NS = 20;

    static SWG_DEVICE MeetingRoom &room() { return block_memory().room; }

    // Relaxed: wishes only decide who goes first.
    SWG_DEVICE void publish_wish(u32 word) {
        wish = word;
        in_first_lane([&] { shared_exchange(&room().wishes[warp], word); });
    }

    // One lane. The watchdog reads global memory, which takes longer than most meetings. The end of a slice counts only
    // once the others have had as long as a watch to come, or short slices could pass for ever with no team formed.
    static SWG_DEVICE bool must_leave(const Watchdog &watchdog, u32 spins, u32 start) {
        constexpr u32 SPINS_PER_WATCH = 64;
        return spins % SPINS_PER_WATCH == 0 &&
               (watchdog.expired() || (cycles() - start >= watchdog.launch.watch_cycles && watchdog.slice_is_over()));
    }

    // Engages all warps of the stretch or none, so no team ever waits for another.
    SWG_DEVICE bool try_to_call(Stretch stretch) const {
        const u32 bits = stretch.bits();
        const u32 other = room().lane_wish();
        if (any((MeetingRoom::wished_warps(other) & bits) != 0 && static_cast<i32>(other - wish) < 0))
            return false;
        const bool engages = once_per_warp([&] {
            const u32 engaged = shared_load_relaxed(&room().engaged);
            // Acquires the release in part.
            return (engaged & bits) == 0 &&
                   shared_compare_exchange_acquire(&room().engaged, engaged, engaged | bits) == engaged;
        });
        if (!engages)
            return false;
        sync_warp();
        if ((bits >> lane_index() & 1) != 0)
            room().calls[lane_index()] = {stretch, warp};
        sync_warp();
        // pairs with is_called
        in_first_lane([&] { shared_fetch_or_release(&room().missing, bits); });
        return true;
    }

    // One lane. The team's barrier does the ordering from here on.
    SWG_DEVICE bool join_and_wait(u32 members, const Watchdog &watchdog) const {
        const u32 own = 1U << warp;
        u32 missing = shared_fetch_and_acq_rel(&room().missing, ~own) & ~own;
        const u32 start = cycles();
        for (u32 spins = 1; (missing & members) != 0; spins++) {
            if (must_leave(watchdog, spins, start) &&
                shared_compare_exchange_acquire(&room().missing, missing, missing | own) == missing)
                return false;
            nap(NAP_NS);
            missing = shared_load_relaxed(&room().missing);
        }
        return true;
    }
};

} // namespace swg::detail
