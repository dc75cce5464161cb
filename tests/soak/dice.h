/* Seeded choices. Each recipe, stint and run has dice of its own, so one can be replayed without the others. */
#ifndef TESTS_SOAK_DICE_H
#define TESTS_SOAK_DICE_H

#include <math.h>
#include <stdbool.h>

#include "tests/soak/tasks.h"

struct dice {
    uint64_t salt;
    uint64_t rolls;
};

enum dice_use { DICE_OF_RECIPE, DICE_OF_STINT, DICE_OF_RUN };

static inline struct dice dice_for(uint64_t seed, enum dice_use use, uint64_t index) {
    return (struct dice){.salt = soak_hash(index, soak_hash(seed, soak_hash(use, 1)))};
}

static inline uint64_t roll(struct dice *dice) { return soak_hash(soak_hash(dice->rolls++, dice->salt), 0); }

/* From 0 to `sides` - 1. */
static inline uint32_t roll_below(struct dice *dice, uint32_t sides) { return (uint32_t)(roll(dice) >> 32) % sides; }

static inline bool one_in(struct dice *dice, uint32_t sides) { return roll_below(dice, sides) == 0; }

/* From `least` to `most`, with every order of magnitude as likely as any other. */
static inline uint64_t roll_size(struct dice *dice, uint64_t least, uint64_t most) {
    const double share = ldexp((double)(roll(dice) >> 32), -32);
    return (uint64_t)((double)least * pow((double)(most + 1) / (double)least, share));
}

#endif
