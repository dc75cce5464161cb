/* queue/range_board.cuh: one place. */

short left;
byte unread;
byte announced;

inline take_place() {
    d_step {
#ifdef FREE_WHEN_ALL_ARE_CLAIMED
        has_place = unread == 0 || left <= 0 && announced != 0;
#else
        has_place = unread == 0;
#endif
        unread = (has_place -> 1 : unread)
    }
}

inline fill(pieces) {
#ifdef OPEN_BEFORE_FILL
    left = COUNT(pieces);
#endif
    announced = pieces;
    unread = COUNT(pieces);
#if defined ADD_TO_LEFT
    left = left + COUNT(pieces)
#elif !defined OPEN_BEFORE_FILL
    left = COUNT(pieces)
#endif
}

inline look() {
#ifdef READ_BEFORE_CLAIM
    d_step { left > 0 -> range = announced }
#else
    left > 0
#endif
}

/* One that comes too late pushes the count below zero. */
inline send_claim() {
    d_step { found = left; left = left - wanted }
}

/* Forgetting the range of a free place only merges states that differ in nothing else. */
inline count_as_read() {
    d_step { unread = unread - LEAST(wanted, found); announced = (unread == 0 -> 0 : announced) }
}

inline read_claim() {
#ifdef FREE_BEFORE_READ
    count_as_read();
#endif
#ifndef READ_BEFORE_CLAIM
    range = announced;
#endif
    d_step {
        assert(found <= COUNT(range)); /* the count and the range belong together */
        range = FIRST(LEAST(wanted, found)) * OLDEST(range) << COUNT(range) - found
    }
#ifndef FREE_BEFORE_READ
    count_as_read()
#endif
}
