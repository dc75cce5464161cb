/* What the host shares with containers.cu. */
#ifndef TESTS_QUEUE_RIG_H
#define TESTS_QUEUE_RIG_H

#include "queue/storage.h"

/* Each task of the program is one block, which takes one container through one of these. */
enum rig_exercise {
    RIG_DEQUE_RESERVE,
    RIG_DEQUE_CLOSE_UP,
    RIG_RING_ORDER,
    RIG_RING_FULL,
    RIG_RING_STOP,
    RIG_RING_CROWD,
    RIG_INITIAL_BY_CURSOR,
    RIG_INITIAL_FIXED,
    RIG_POOL_FILL,
    RIG_POOL_CHURN,
    RIG_STASH,
    RIG_OVERFLOW,
    RIG_MAILBOX,
    RIG_BLOCK_QUEUE_ORDER,
    RIG_BLOCK_QUEUE_CROWD,
    RIG_CHANNEL
};

enum {
    RIG_WARPS = 4, /* in a block */
    RIG_LANES = 32 * RIG_WARPS,
    RIG_ITEM_QUADS = 2,
    RIG_ITEM_WORDS = 4 * RIG_ITEM_QUADS,
    RIG_BATCH = 37, /* more than a warp moves at once, and no divisor of any capacity */
    RIG_ROUNDS = 12,
    RIG_MAILBOX_BYTES = 4096, /* enough for one */
    RIG_CHANNEL_SIZE = 64
};

/* The containers hold numbered items. Every word of one tells its number, so a partial copy shows. */
static inline uint32_t rig_item_word(uint32_t item, uint32_t word) { return item * RIG_ITEM_WORDS + word; }

struct rig_args {
    uint32_t exercise;
    uint32_t blocks;
    uint32_t items;
    uint32_t first_position; /* of the channels */
    uint32_t *seen;          /* for each item, how often it came out */
    struct swg_ring_storage rings;
    struct swg_initial_storage initial;
    struct swg_lone_word *cursors;
    struct swg_pool_storage pool;
    void *memory; /* of the mailboxes, or the channels */
};

#endif
