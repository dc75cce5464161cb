/* runtime/device/worker/scratch.cuh: one loan, for the tasks whose width is BORROWER. */

byte tickets, served;
byte holder; /* only the checks see it: the warps that may use the memory */

inline take_loan(users) {
    if
    :: width == BORROWER ->
#ifdef TICKET_IN_TWO_STEPS
        ticket = tickets;
        tickets = ticket + 1;
#else
        d_step { ticket = tickets; tickets++ }
#endif
        d_step { served == ticket -> assert(holder == 0); holder = users; ticket = 0 }
    :: else
    fi
}

inline give_back() {
    if
    :: width == BORROWER -> d_step { holder = 0; served++ }
    :: else
    fi
}
