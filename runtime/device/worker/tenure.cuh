// How long a team stays, and when a warp's own work gives way to a neighbour's. meeting.cuh has the mechanism.
#pragma once

#include "runtime/device/worker/meeting.cuh"
#include "runtime/device/worker/turn.cuh"

namespace swg::detail {

// The whole warp makes each call.
struct Tenure {
    // How long a team, or a warp's own work, may keep the other waiting.
    static constexpr u32 CYCLES = 1U << 15;

    const Worker &worker;
    Meeting &meeting;
    const TurnProgress &turn; // the latest

    // Before the policy is asked. A leader dismisses its team if others have waited long enough. An idle team stays
    // only if tasks will find it, which they do through its first warp.
    SWG_DEVICE void yield_if_due() const {
        if (!meeting.leads)
            return;
        const bool is_idle = worker.idle_polls != 0;
        const bool is_misled =
            worker.idle_polls == 1 && (meeting.warp != meeting.team.first || meeting.warp % meeting.team.warps != 0);
        const bool may_yield = is_idle || worker.now - meeting.since >= CYCLES || worker.deque(turn.queue).size() == 0;
        if (!is_misled && !(may_yield && any(meeting.lane_sees_rival())))
            return;
        if (!is_idle) // so that members with nothing to do find no bulk work meanwhile
            meeting.wish_for(meeting.team);
        meeting.dismiss();
    }

    // A team stays for tasks of its width. It also waits out one batch of narrow tasks that follows its own, since that
    // is often all that lies between two stages of wide ones.
    SWG_DEVICE void fit_team_to(Turn &granted) const {
        const u32 warps = Worker::warps(TurnProgress::procedure(granted.queue));
        if (warps == 1 && meeting.wish != 0)
            granted.cycles = least(granted.cycles, CYCLES);
        if (warps == 1 && meeting.wishes_for_team())
            meeting.drop_wish();
        if (!meeting.leads || warps == meeting.team.warps)
            return;
        const bool is_interlude = ThisPolicy::keeps_teams && warps == 1 && worker.idle_polls == 0 &&
                                  width_at(turn.procedure()) > WARP_LANES && granted.queue < PROCEDURES &&
                                  worker.deque(granted.queue).size() <= Worker::batch(granted.queue);
        if (any(is_interlude))
            granted.cycles = 0;
        else
            meeting.dismiss();
    }

    // After a turn. A wish ends once the warp has run dry, or has had its time.
    SWG_DEVICE void end_wish_if_due() const {
        if (meeting.wish != 0 &&
            (worker.deques(TASK_QUEUES | RANGE_QUEUES) == 0 || any(cycles() - meeting.since >= CYCLES)))
            meeting.drop_wish();
    }
};

} // namespace swg::detail
