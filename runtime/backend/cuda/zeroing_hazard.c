#include "runtime/backend/cuda/zeroing_hazard.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* The fields are as `nvdisasm -hex` shows them. */
struct instruction {
    uint64_t low, high;
};

enum {
    CS2R = 0x805,
    SRZ_IN_64_BITS = 0x1ff,
    ALWAYS = 7, /* as a predicate */
    STALL_SHIFT = 41,
    STALL_MASK = 15,
    ZEROING_CYCLES = 9 /* what the assembler leaves when nothing comes between */
};

static uint64_t predicate_of(struct instruction instruction) { return instruction.low >> 12 & 15; }
static uint64_t target_of(struct instruction instruction) { return instruction.low >> 16 & 0xff; }
static uint64_t stall_of(struct instruction instruction) { return instruction.high >> STALL_SHIFT & STALL_MASK; }

static bool zeroes_a_pair(struct instruction instruction) {
    return (instruction.low & 0xfff) == CS2R && (instruction.high >> 8 & 0x1ff) == SRZ_IN_64_BITS;
}

static struct instruction read_instruction(const char *code, size_t index) {
    struct instruction instruction;
    memcpy(&instruction, code + index * sizeof instruction, sizeof instruction);
    return instruction;
}

/* An instruction with no target may match by chance, which costs only a few cycles. */
static bool may_be_overwritten_early(const char *code, size_t index, size_t count) {
    const struct instruction zeroing = read_instruction(code, index);
    uint64_t cycles = stall_of(zeroing);
    while (++index < count && cycles < ZEROING_CYCLES - 1) {
        const struct instruction next = read_instruction(code, index);
        if (predicate_of(next) != ALWAYS && target_of(next) - target_of(zeroing) <= 1)
            return true;
        cycles += stall_of(next);
    }
    return false;
}

void swg_mend_zeroing_hazards(void *code, size_t bytes) {
    const size_t count = bytes / sizeof(struct instruction);
    for (size_t i = 0; i < count; i++) {
        struct instruction instruction = read_instruction(code, i);
        if (!zeroes_a_pair(instruction) || !may_be_overwritten_early(code, i, count))
            continue;
        instruction.high &= ~((uint64_t)STALL_MASK << STALL_SHIFT);
        instruction.high |= (uint64_t)(ZEROING_CYCLES - 1) << STALL_SHIFT; /* the overwriter takes the last cycle */
        memcpy((char *)code + i * sizeof instruction, &instruction, sizeof instruction);
    }
}
