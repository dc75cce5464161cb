/* A model of ranges under steal: the board, dealing, the ledger and pauses. scheduler.pml tells the conventions.
 *
 * A range is a set of neighbouring pieces. The board has one place, since places share nothing. A deque holds two ranges,
 * the least at which any are dealt: `deque` is the top one, and `below` the other. */

#ifndef WORKERS
#define WORKERS 2 /* or 3 */
#endif
#ifndef PIECES
#define PIECES 4 /* of the initial range */
#endif
#ifndef MORE_PIECES
#define MORE_PIECES 0 /* of the range that its last piece spawns */
#endif
#ifndef SLICES
#define SLICES 0 /* so many launches, the first ones, have a slice */
#endif

#include "sets.pml"

#define ALL FIRST(PIECES + MORE_PIECES)

/* What only the checks see. */
byte ran;
bool ended;
#define NO_EARLY_END (ran == ALL)

byte snapshot[WORKERS], snapshot_below[WORKERS];
short queued; /* the initial range, and the growth that the workers have reported */
bool slice_is_over;

#include "termination.pml"
#include "mailbox.pml"
#include "range_board.pml"

/* include/swingle/worker.cuh. Each piece on the board counts as a range. */
inline count_ranges(change) {
    wake();
    d_step { balance = balance + change; growth = growth + change }
}

#define ALL_BUT_FIRST (deque ^ OLDEST(deque))

inline announce() {
#ifndef ANNOUNCE_WITHOUT_WAKE
    wake();
#endif
    take_place();
    if
    :: has_place ->
        fill(ALL_BUT_FIRST);
#ifdef COUNT_BOARD_AS_ONE
        count_ranges(1);
#else
        count_ranges(COUNT(ALL_BUT_FIRST));
#endif
        d_step { deque = OLDEST(deque); has_place = false }
    :: else
    fi
}

/* schedulers/steal.cuh and steal/. Where the code goes by a clock, a size or a random number, the model may go either way. */

inline accept() {
    open = false;
    if
    :: delivered -> collect(); delivered = false
    :: else
    fi
}

inline flush() {
    if
    :: open -> close(); accept()
    :: else
    fi
}

/* The look may be stale by the time of the claim, and a delivery may come while the claim is on its way. */
inline find_work() {
    if
    :: open && box_state[me] == DELIVERED -> delivered = true; accept()
    :: look() ->
        if
        :: wanted = 1
        :: wanted = 2
        fi;
        send_claim();
        flush();
        if
        :: found > 0 ->
            read_claim();
#ifdef CLAIM_OVER_DELIVERY
            deque = 0;
#endif
            d_step { below = deque; deque = range; range = 0 }
#ifdef CLAIM_WITHOUT_COUNT
            wake()
#else
            count_ranges(1 - LEAST(wanted, found))
#endif
        :: else
        fi;
        d_step { found = 0; wanted = 0; range = 0 }
    :: else
    fi
}

#define UPPER_HALF (deque & deque * (1 << COUNT(deque) / 2))

/* The older of two ranges, or half of the only one. */
inline deal() {
    claim(other, has_claimed);
    if
    :: has_claimed && below == 0 ->
#ifndef SPLIT_WITHOUT_COUNT
        count_ranges(1);
#endif
        d_step { below = UPPER_HALF; deque = deque ^ below }
    :: else
    fi;
    if
    :: has_claimed -> fill_and_send(other, below); d_step { below = 0; has_claimed = false; other = 0 }
    :: else -> other = 0
    fi
}

#define MAY_DEAL_TO(owner) ((below != 0 || ALL_BUT_FIRST != 0) && box_state[owner] == OPEN)

inline take() {
    if
    :: deque == 0 -> find_work()
    :: else
    fi;
    if
    :: ALL_BUT_FIRST != 0 -> announce()
    :: d_step { MAY_DEAL_TO((me + 1) % WORKERS) -> other = (me + 1) % WORKERS } deal()
    :: d_step { WORKERS > 2 && MAY_DEAL_TO((me + 2) % WORKERS) -> other = (me + 2) % WORKERS } deal()
    :: true
    fi
}

/* The rest of the file is runtime/device/worker/turn.cuh and worker_loop.cuh, and runtime/program/pauses.c for the host. */

inline peel_and_run() {
    d_step {
        assert((ran & OLDEST(deque)) == 0); /* no piece is repeated */
        ran = ran | OLDEST(deque);
        deque = (deque == 1 << PIECES - 1 -> ALL ^ FIRST(PIECES) : ALL_BUT_FIRST);
        if
        :: deque == 0 -> deque = below; below = 0; balance--; growth--
        :: else
        fi
    }
}

#define HAS_NEWS (open && box_state[me] == DELIVERED || left > 0)

proctype worker(byte me; byte deque; byte below) {
    bool busy = true, open, delivered, has_claimed, has_place, is_last;
    short balance, growth, found;
    byte other, wanted, range;

    do
    :: stop || slice_is_over -> break
    :: busy || HAS_NEWS ->
        take();
        if
        :: deque != 0 -> wake(); peel_and_run()
        :: else ->
            if
            :: !open -> d_step { box_state[me] = OPEN; open = true }
            :: else
            fi;
            if
            :: busy && HAS_NEWS /* within its grace */
            :: busy -> rest()
            :: !busy
            fi
        fi
    od;

    flush();
    d_step { snapshot[me] = deque; snapshot_below[me] = below; queued = queued + growth }
}

init {
    byte launches, i, without_workers;
    d_step {
        without_workers = _nr_pr;
        snapshot[0] = FIRST(PIECES);
        queued = 1
    }
    do
    :: atomic {
           stop = false;
           slice_is_over = false;
           ledger_busy = WORKERS;
           ledger_balance = queued;
#ifdef RESUME_WITH_EMPTY_BOARD
           left = 0;
           unread = 0;
#endif
           for (i : 0 .. WORKERS - 1) {
               run worker(i, snapshot[i], snapshot_below[i]);
               snapshot[i] = 0;
               snapshot_below[i] = 0
           }
       }
       if
       :: launches < SLICES -> slice_is_over = true /* at any moment, or never */
       :: true
       fi;
       _nr_pr == without_workers;
       assert((queued == 0) == (ran == ALL)); /* no piece is lost, and the host knows whether any is left */
       assert(queued == 0 || slice_is_over);
       launches++;
       if
       :: queued == 0 -> break
       :: else
       fi
    od;
    assert(left <= 0 && unread == 0); /* the board is ready for the next run */
    ended = true
}

ltl it_ends { <> ended }
