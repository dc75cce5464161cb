/* Makes the library's calls of libc and CUDA fail, and keeps a ledger of what they take and give back.
 *
 * The tests link a copy of the library whose calls of NAME go to fallible_NAME: see mk/faults.mk. Until fallible_watch,
 * these only pass the call on. */
#ifndef TESTS_SUPPORT_FALLIBLE_H
#define TESTS_SUPPORT_FALLIBLE_H

#include <stdbool.h>
#include <stdint.h>

struct fault_plan {
    void (*spared)(void); /* no call below this function fails; or NULL */
    const char *broken;   /* the first call of this name fails in every attempt, besides the fault; or NULL */
};

void fallible_watch(struct fault_plan wanted);

/* Between these two, one call fails, on whichever thread: the first that has not yet failed in this step with the same
 * call stack. In an exhaustive sweep, a loop's first iterations count apart. Disarming names it; NULL if none was left.
 */
void fallible_arm(const char *step);
const char *fallible_disarm(void);

/* Names the call that took something and has not given it back, and forgets it. NULL if there is none. */
const char *fallible_next_leak(void);

/* ---- For the stand-ins ---- */

bool faults_are_watched(void);
bool fault_strikes(const char *call);
/* For a call that gives something back. The library must go on as if it had worked, so it is not the attempt's fault.
 */
bool harmless_fault_strikes(const char *call);
/* A resource is a pointer or a handle, and not 0. */
void ledger_add(const char *call, uintptr_t resource);
void ledger_remove(uintptr_t resource);

/* What dlsym should give for a function of NVRTC or nvJitLink; any other comes back as it is. */
void *stand_in_for(const char *name, void *function);

#endif
