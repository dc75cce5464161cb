#include "tests/support/persist.h"

#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "tests/support/fallible.h"
#include "tests/support/scratch.h"

static unsigned faults;

void persist_set_folder(const char *variable, const char *name) {
    char path[PATH_MAX];
    cr_assert(mkdir(name, 0700) == 0 && realpath(name, path) && setenv(variable, path, 1) == 0);
}

void persist_enter(void) {
    scratch_enter();
    persist_set_folder("TMPDIR", "tmp");
}

size_t persist_remove_files(const char *pattern) {
    glob_t found = {0};
    glob(pattern, 0, NULL, &found);
    const size_t count = found.gl_pathc;
    for (size_t i = 0; i < count; i++)
        remove(found.gl_pathv[i]);
    globfree(&found);
    return count;
}

static bool is_among(const char *name, const char *const *names) {
    while (*names && strcmp(*names, name) != 0)
        names++;
    return *names != NULL;
}

void persist(struct step step) {
    for (;;) {
        fallible_arm(step.name);
        const swg_status status = step.take();
        const char *call = fallible_disarm();
        faults += call != NULL;
        if (status == SWG_OK) {
            cr_expect(!call || (step.survives && (is_among(call, step.survives) || is_among("*", step.survives))),
                      "%s hid the failure of %s", step.name, call);
            return;
        }
        cr_assert(call, "%s failed with no fault, with status %d: %s", step.name, status, swg_last_error());
        cr_assert(status == SWG_ERROR_MEMORY || status == SWG_ERROR_DEVICE || status == SWG_ERROR_UNAVAILABLE,
                  "%s gave status %d when %s failed: %s", step.name, status, call, swg_last_error());
        cr_expect(!strstr(call, "alloc") || status == SWG_ERROR_MEMORY, "%s gave status %d when %s failed: %s",
                  step.name, status, call, swg_last_error());
    }
}

/* A step that survives a fault has not reached the calls behind it in the usual way, so lives repeat until one has no
 * fault. */
void persist_exhaust(const char *name, void (*life)(void)) {
    const unsigned at_first = faults;
    unsigned before = 0;
    do {
        before = faults;
        life();
        const char *leak = fallible_next_leak();
        cr_assert(!leak, "%s: what %s took was not given back", name, leak);
        cr_assert(persist_remove_files("tmp/swingle*") == 0, "%s: a temporary file is left", name);
    } while (faults != before);
    cr_expect(faults > at_first, "%s: no call failed", name);
    cr_log_info("%s: %u faults", name, faults - at_first);
}
