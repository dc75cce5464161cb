/* runtime/device/worker/meeting.cuh, and the block's barriers. A stretch is a set of warps. */

#define ME (1 << me)
#define AROUND(warps) (FIRST(warps) << LEAST(me / (warps) * (warps), WARPS - (warps)))
#define SLOTS (WARPS / 2)
#ifdef ONE_SLOT_FOR_ALL
#define SLOT 0
#else
#define SLOT ((team & 3) == 0) /* its first warp, halved */
#endif

byte engaged, missing;
byte called_to[WARPS], called_by[WARPS];
byte wishes[WARPS];
byte with_tickets;
byte older[WARPS]; /* the warps with older tickets: all that the numbers tell, in few states */
byte at_barrier[SLOTS];

#define DISMISSED 0
byte post[SLOTS]; /* the width of its tasks */

#define EACH_WISH(test) (test(0) | test(1) | test(2) | test(WARPS - 1))
#define MEETS_TEAM(w) (wishes[w] & team)
#define GOES_FIRST(w) ((older[me] >> (w) & 1) * (wishes[w] & AROUND(width)))
#define WANTS_ME(w) ((w) != me && wishes[w] != OLDEST(wishes[w]) && (wishes[w] & ME) != 0)

#define IS_CALLED ((missing & ME) != 0)
#define SEES_RIVAL (EACH_WISH(MEETS_TEAM) != 0)
#define IS_WANTED (EACH_WISH(WANTS_ME) != 0)
#ifdef IGNORE_OLDER_WISHES
#define MAY_CALL true
#else
#define MAY_CALL (EACH_WISH(GOES_FIRST) == 0)
#endif

inline wish_for(stretch) {
    if
    :: d_step { wishes[me] == 0 -> older[me] = with_tickets; with_tickets = with_tickets | ME }
    :: else
    fi;
    wishes[me] = stretch
}

inline drop_wish() {
    d_step {
        wishes[me] = 0;
        with_tickets = with_tickets & ~ME;
        older[me] = 0;
        older[0] = older[0] & ~ME;
        older[1] = older[1] & ~ME;
        older[2] = older[2] & ~ME;
        older[WARPS - 1] = older[WARPS - 1] & ~ME
    }
}

/* A warp that waits here sees no stop, so one that skips a barrier hangs the others. */
inline sync() {
    d_step {
        assert((at_barrier[SLOT] & ~team) == 0); /* no other team uses the barrier */
        at_barrier[SLOT] = at_barrier[SLOT] | ME;
        at_barrier[SLOT] = (at_barrier[SLOT] == team -> 0 : at_barrier[SLOT])
    }
    (at_barrier[SLOT] & ME) == 0
}

inline post_call(w) {
    if
    :: (AROUND(width) >> w & 1) != 0 -> called_to[w] = AROUND(width); called_by[w] = me
    :: else
    fi
}

/* Ends with `has_called`, or with this warp called by another, or leaves. */
inline call() {
    wish_for(AROUND(width));
    do
    :: IS_CALLED -> break
#ifndef CALL_WITHOUT_WATCH
    :: MUST_LEAVE -> goto leave
#endif
    :: MAY_CALL && (engaged & AROUND(width)) == 0 ->
        d_step {
#ifdef ENGAGE_WITHOUT_COMPARE
            has_called = true;
#else
            has_called = (engaged & AROUND(width)) == 0;
#endif
            engaged = (has_called -> engaged | AROUND(width) : engaged)
        }
        if
        :: has_called ->
            d_step {
                assert((in_teams & AROUND(width)) == 0); /* no warp is in two teams */
                in_teams = in_teams | AROUND(width);
                post_call(0); post_call(1); post_call(2); post_call(WARPS - 1)
            }
            missing = missing | AROUND(width);
            break
        :: else
        fi
    od
}

inline gather() {
    d_step {
        team = called_to[me];
        leads = called_by[me] == me;
        called_to[me] = 0;
        called_by[me] = 0;
        has_called = false;
        missing = missing & ~ME
    }
    if
    :: (missing & team) == 0
#if defined LEAVE_WITHOUT_COMPARE
    :: MUST_LEAVE && (missing & team) != 0 -> missing = missing | ME; goto leave
#elif defined LEAVE_UNSEEN
    :: MUST_LEAVE && (missing & team) != 0 -> goto leave
#else
    :: d_step { MUST_LEAVE && (missing & team) != 0 -> missing = missing | ME } goto leave
#endif
    fi;
    if
    :: leads -> drop_wish()
    :: else
    fi
}

inline part() {
    d_step {
        engaged = (leads -> engaged & ~team : engaged);
        in_teams = (leads -> in_teams & ~team : in_teams);
        team = 0;
        leads = false
    }
}

inline dismiss() {
    post[SLOT] = DISMISSED;
    sync();
#ifndef DISMISS_WITH_ONE_SYNC
    sync();
#endif
    part()
}
