/* Takes the library through a life of steps while each of its calls fails in turn: see fallible.h. */
#ifndef TESTS_SUPPORT_PERSIST_H
#define TESTS_SUPPORT_PERSIST_H

#include "tests/support/harness.h"

/* For a suite's .init; scratch_leave is its .fini. Temporary files then go to "tmp" in the scratch folder. */
void persist_enter(void);
/* Makes a folder in the scratch folder, and names it in the environment. */
void persist_set_folder(const char *variable, const char *name);
/* Returns how many there were. */
size_t persist_remove_files(const char *pattern);

struct step {
    const char *name;
    swg_status (*take)(void);
    const char *const *survives; /* NULL, or the NAMES of calls that it has a way round; "*" for any */
};

/* Takes the step until it works. It must fail if and only if a call fails, and not blame the caller's input. */
void persist(struct step step);
#define PERSIST(take, ...) persist((struct step){#take, take, __VA_ARGS__})

/* Repeats the life until no call is left to fail, and expects each to leave nothing behind. */
void persist_exhaust(const char *name, void (*life)(void));

#endif
