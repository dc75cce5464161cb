/* queue/mailbox.cuh. A state above CLAIMED is a delivery; it stays there, closed to senders, until the owner opens. */

#define CLOSED 0
#define OPEN 1
#define CLAIMED 2
#define DELIVERED 3

byte box_state[WORKERS];
byte box_tasks[WORKERS];

inline claim(owner, claimed) {
#ifdef CLAIM_WITHOUT_COMPARE
    box_state[owner] = CLAIMED;
    claimed = true
#else
    d_step {
        claimed = box_state[owner] == OPEN;
        box_state[owner] = (claimed -> CLAIMED : box_state[owner])
    }
#endif
}

inline fill_and_send(owner, tasks) {
#ifdef SEND_BEFORE_FILL
    box_state[owner] = DELIVERED;
    box_tasks[owner] = tasks
#else
    box_tasks[owner] = tasks;
    box_state[owner] = DELIVERED
#endif
}

inline peek() {
    delivered = box_state[me] == DELIVERED
}

/* If a sender came first, waits for its delivery. */
inline close() {
    if
    :: d_step { box_state[me] == OPEN -> box_state[me] = CLOSED }
#ifdef CLOSE_WITHOUT_WAIT
    :: box_state[me] != OPEN -> peek()
#else
    :: box_state[me] != OPEN -> d_step { box_state[me] == DELIVERED -> delivered = true }
#endif
    fi
}

/* It overwrites the deque, as the code does. Clearing the box only merges states that differ in nothing else. */
inline collect() {
#ifdef OPEN_BEFORE_COLLECT
    box_state[me] = OPEN;
#endif
    d_step { deque = box_tasks[me]; box_tasks[me] = 0 }
}
