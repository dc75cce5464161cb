/* What the fuzzers share. Beyond not crashing, each checks what its reader's header promises. */
#ifndef TESTS_FUZZ_FUZZ_H
#define TESTS_FUZZ_FUZZ_H

#undef NDEBUG
#include <assert.h>
#include <stdint.h>
#include <string.h>

#include "common/problem.h"

#define FUZZ_PATH "fuzzed"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

/* A refusal names the file. Returns what libFuzzer expects. */
static inline int check_refusal(const struct problem *problem) {
    assert(problem->status == SWG_ERROR_INVALID && strncmp(problem->text, FUZZ_PATH, strlen(FUZZ_PATH)) == 0);
    return 0;
}

#endif
