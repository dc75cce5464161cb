/* Why something failed, in words for the user. A function that takes a problem fills it in when it returns false. */
#ifndef COMMON_PROBLEM_H
#define COMMON_PROBLEM_H

#include <stdbool.h>

#include <swingle/swingle.h>

struct problem {
    swg_status status;
    char text[4096]; /* room for a compiler's first messages */
};

/* These return false, so that a caller can `return refuse(...)`. */
__attribute__((format(printf, 2, 3))) bool refuse(struct problem *problem, const char *format, ...);
__attribute__((format(printf, 2, 3))) bool problem_append(struct problem *problem, const char *format, ...);
bool out_of_memory(struct problem *problem);

/* Tells the user of something in the input that was put right: once, though a sweep reads it for each case.
 * For one thread only. */
__attribute__((format(printf, 1, 2))) void warn_user(const char *format, ...);

/* Whether a library call returned SWG_OK. If not, keeps its status and text. */
bool succeeded(swg_status status, struct problem *problem);

#endif
