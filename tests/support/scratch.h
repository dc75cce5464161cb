/* Files and warnings, for the tests of readers and writers. Any call here that goes wrong fails the test. */
#ifndef TESTS_SUPPORT_SCRATCH_H
#define TESTS_SUPPORT_SCRATCH_H

#include <criterion/criterion.h>
#include <string.h>

#include "common/problem.h"

/* A literal, which may hold NULs, as the arguments `bytes, size`. */
#define BYTES(literal) (literal), sizeof(literal) - 1

/* The call returns false, as for bad input, with a message that holds `part`. */
#define expect_refusal(call, problem, part)                                                                            \
    do {                                                                                                               \
        (problem) = (struct problem){0};                                                                               \
        cr_expect(!(call) && (problem).status == SWG_ERROR_INVALID && strstr((problem).text, part),                    \
                  "expected '%s', got '%s'", part, (problem).text);                                                    \
    } while (0)

/* For a suite's .init and .fini: the test runs in an empty folder of its own. */
void scratch_enter(void);
void scratch_leave(void);

void scratch_write(const char *path, const void *bytes, size_t size);
/* A small file's text. Valid until the next call. */
const char *scratch_text(const char *path);
/* The path of a pipe that holds a few bytes. Valid until the next call. */
const char *scratch_pipe(const void *bytes, size_t size);

/* What has gone to stderr since the call before. The first call starts to listen. Valid until the next. */
const char *scratch_warnings(void);

/* The path of a file in SWINGLE_TEST_CASES; skips the test if that is not set. Valid until the next call. */
const char *scratch_case(const char *name);

#endif
