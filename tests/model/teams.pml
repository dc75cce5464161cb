/* A model of one block whose warps meet for wide tasks. scheduler.pml tells the conventions.
 *
 * Tasks are only counted, and each turn may have any of the WIDTHS, in warps. With three warps, the stretches of two
 * overlap, as for any width that does not divide the block. With four, two teams stand side by side. */

#ifndef WARPS
#define WARPS 3 /* or 4 */
#endif
#ifndef WIDTHS
#define WIDTHS 123 /* a digit for each */
#endif
#ifndef TASKS
#define TASKS 2
#endif
#ifndef KEEPS_TEAMS
#define KEEPS_TEAMS 1 /* as the policy says */
#endif
#ifndef STOPS
#define STOPS 0 /* 1: the host may stop the run or the slice may end, which is the same to a meeting */
#endif
#ifndef BORROWER
#define BORROWER 0 /* the width of the tasks that need the loan */
#endif
#ifndef CHAIN
#define CHAIN 0 /* 1: each warp has one of the TASKS, and the first warp's repeats until the others have run */
#endif

#include "sets.pml"

/* What only the checks see. */
byte ran;
byte in_teams;
bool ended;
#define NO_EARLY_END (ran == TASKS)

byte backlog;
byte saved; /* in the snapshot */
bool is_cut_short;
#define MUST_LEAVE (stop || is_cut_short)

/* A chain would never end if time could stand still. */
#define TIME_MAY_REMAIN (!CHAIN)

#include "termination.pml"
#include "meeting.pml"
#include "scratch.pml"

/* The rest of the file is runtime/device/worker/worker_loop.cuh and teams.cuh. */

inline pop() {
    d_step {
        if
        :: CHAIN && me == 0 && ran < TASKS - 1
        :: else -> deque--; ran++; balance--
        fi
    }
}

inline end_turn() {
    if
    :: wishes[me] != 0 -> drop_wish()
    :: wishes[me] == 0 || deque != 0 && TIME_MAY_REMAIN
    fi;
    width = 0
}

#ifdef TEAM_NEVER_YIELDS
#define YIELDS (SEES_RIVAL && (idle_polls != 0 || deque == 0))
#else
#define YIELDS SEES_RIVAL
#endif

inline heed_neighbours() {
    if
    :: leads && (idle_polls == 1 && me % COUNT(team) != 0 || YIELDS) ->
        if
        :: idle_polls == 0 -> wish_for(team)
        :: else
        fi;
        dismiss()
    :: leads && idle_polls == 0 && deque != 0 && TIME_MAY_REMAIN
    :: !leads || !(idle_polls == 1 && me % COUNT(team) != 0 || YIELDS)
    fi
}

inline prepare_to_serve() {
    idle_polls = 0;
    if
#ifdef SERVE_WITHOUT_WISH
    :: !KEEPS_TEAMS || deque != 0
#else
    :: !KEEPS_TEAMS || deque != 0 -> wish_for(ME)
#endif
    :: else ->
        drop_wish();
#ifndef SERVE_WITHOUT_REST
        if
        :: busy -> rest()
        :: else
        fi
#endif
    fi
}

inline take() {
    if
    :: d_step { deque == 0 && backlog >= 1 && !IS_WANTED -> backlog--; deque = 1 }
    :: d_step { deque == 0 && backlog >= 2 && !IS_WANTED -> backlog = backlog - 2; deque = 2 }
    :: deque != 0 || backlog == 0 || IS_WANTED
    fi;
    if
    :: d_step { deque != 0 -> width = WIDTHS % 10 }
    :: d_step { deque != 0 && WIDTHS > 10 -> width = WIDTHS / 10 % 10 }
    :: d_step { deque != 0 && WIDTHS > 100 -> width = WIDTHS / 100 }
    :: else
    fi
}

inline fit_team() {
    if
    :: width == 1 && wishes[me] != OLDEST(wishes[me]) -> drop_wish()
    :: else
    fi;
    if
    :: !leads || width == COUNT(team)
    :: leads && width == 1 && KEEPS_TEAMS && idle_polls == 0 /* an interlude */
    :: leads && width != COUNT(team) -> dismiss()
    fi
}

/* The second poll ends the grace. */
inline wait() {
#ifdef IDLE_WITH_WISH
    idle_polls = LEAST(idle_polls + 1, 2);
#else
    atomic { drop_wish(); idle_polls = LEAST(idle_polls + 1, 2) }
#endif
    if
    :: idle_polls == 2 && busy -> rest()
    :: else
    fi
}

#define HAS_NEWS (idle_polls < 2 || backlog != 0 && !IS_WANTED || IS_CALLED || leads && SEES_RIVAL)

proctype warp(byte me; byte deque) {
    bool busy = true, leads, has_called, is_last;
    short balance;
    byte team, idle_polls, ticket;
    byte width; /* of its turn, if it has one */

work:
    if
    :: MUST_LEAVE -> goto leave_team
    :: HAS_NEWS -> heed_neighbours()
    fi;
    if
    :: !leads && IS_CALLED -> prepare_to_serve(); goto join
    :: else -> take()
    fi;
    if
    :: width == 0 -> wait(); goto work
    :: else -> fit_team(); idle_polls = 0; wake()
    fi;
    if
    :: width == 1 -> take_loan(ME); pop(); give_back(); end_turn(); goto work
    :: width > 1 && leads -> goto lead
    :: else
    fi;

find_team:
    call();
    if
    :: !has_called && !KEEPS_TEAMS -> width = 0; goto work
    :: else
    fi;

join:
    gather();
    if
    :: leads -> goto lead
    :: else
    fi;

    do
    :: sync();
       if
       :: post[SLOT] == DISMISSED -> break
       :: else ->
           assert(post[SLOT] == COUNT(team) && (post[SLOT] != BORROWER || holder == team)); /* its own post, and loan */
           sync()
       fi
    od;
#ifndef DISMISS_WITH_ONE_SYNC
    sync();
#endif
    part();
    if
    :: width != 0 -> goto find_team /* it has kept its turn */
    :: else -> goto work
    fi;

lead:
    take_loan(team);
    pop();
    post[SLOT] = width;
    sync();
#ifdef GIVE_BACK_BEFORE_SYNC
    give_back();
    sync();
#else
    sync();
    give_back();
#endif
    if
    :: deque != 0 && TIME_MAY_REMAIN -> goto lead
    :: end_turn(); goto work
    fi;

leave_team:
#ifndef LEAVE_WITHOUT_DISMISSING
    if
    :: leads -> dismiss()
    :: else
    fi;
#endif
leave:
    saved = saved + deque
}

init {
    byte i, without_warps;
    atomic {
        without_warps = _nr_pr;
        backlog = TASKS - CHAIN * WARPS;
        ledger_busy = WARPS;
        ledger_balance = TASKS;
        for (i : 0 .. WARPS - 1) {
            run warp(i, CHAIN)
        }
    }
    if
    :: STOPS -> is_cut_short = true /* at any moment, or never */
    :: true
    fi;
    _nr_pr == without_warps;
    assert(ran + saved + backlog == TASKS && (ran == TASKS || is_cut_short)); /* no task is lost or repeated */
    ended = true
}

ltl it_ends { <> ended }
