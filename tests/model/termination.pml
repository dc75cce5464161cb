/* runtime/device/worker/termination.cuh. The ledger is one word, so its two halves change in one step. */

short ledger_busy;
short ledger_balance;
bool stop;

/* One fetch-and-add, and then the flag if it left zero. */
inline leave_ledger(unbooked) {
#ifdef LEDGER_IN_TWO_WORDS
    atomic { ledger_busy--; is_last = ledger_busy == 0 && ledger_balance == 0 }
    atomic { ledger_balance = ledger_balance + unbooked; is_last = is_last || ledger_busy == 0 && ledger_balance == 0 }
#else
    d_step {
        ledger_busy--;
        ledger_balance = ledger_balance + unbooked;
#ifdef END_WHEN_ALL_ARE_IDLE
        is_last = ledger_busy == 0
#else
        is_last = ledger_busy == 0 && ledger_balance == 0
#endif
    }
#endif
    if
    :: is_last -> d_step { assert(NO_EARLY_END); stop = true; is_last = false }
    :: else
    fi
}

inline wake() {
    if
#ifdef WAKE_ONLY_AT_REST
    :: !busy -> busy = true; owes_wake = true
#else
    :: !busy -> d_step { busy = true; ledger_busy++ }
#endif
    :: else
    fi
}

inline rest() {
#ifdef WAKE_ONLY_AT_REST
    d_step { ledger_busy = ledger_busy + owes_wake; owes_wake = false }
#endif
    leave_ledger(balance);
    busy = false;
    balance = 0
}
