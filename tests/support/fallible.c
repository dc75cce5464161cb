#include "tests/support/fallible.h"

#include <execinfo.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unwind.h>
#include <xxhash.h>

#include "tests/support/harness.h"

enum { MOST_FRAMES = 32, MOST_PATHS = 4096, MOST_HELD = 1 << 14 };

/* One way to reach a call. */
struct path {
    uint64_t hash;
    unsigned visits; /* in this attempt */
    unsigned failures;
};

struct holding {
    const char *call;
    uintptr_t resource;
};

static bool watched;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* over all below */
static struct fault_plan plan;
static unsigned most_failures;
static const char *armed_step;
static const char *struck;
static bool broken_has_struck;
static struct path paths[MOST_PATHS];
static size_t path_count;
static struct holding ledger[MOST_HELD];
static size_t held;

/* Relaxed, and before any lock, or ThreadSanitizer would see an ordering that the library does not have. */
bool faults_are_watched(void) { return __atomic_load_n(&watched, __ATOMIC_RELAXED); }

void fallible_watch(struct fault_plan wanted) {
    plan = wanted;
    most_failures = harness_exhaustive() ? 3 : 1;
    __atomic_store_n(&watched, true, __ATOMIC_RELAXED);
}

void fallible_arm(const char *step) {
    pthread_mutex_lock(&lock);
    armed_step = step;
    struck = NULL;
    broken_has_struck = false;
    for (size_t i = 0; i < path_count; i++)
        paths[i].visits = 0;
    pthread_mutex_unlock(&lock);
}

const char *fallible_disarm(void) {
    pthread_mutex_lock(&lock);
    armed_step = NULL;
    const char *call = struck;
    pthread_mutex_unlock(&lock);
    return call;
}

/* NULL if it is spared. */
static struct path *current_path(void) {
    void *frames[MOST_FRAMES];
    const size_t depth = (size_t)backtrace(frames, MOST_FRAMES);
    for (size_t i = 0; plan.spared && i < depth; i++)
        if (_Unwind_FindEnclosingFunction(frames[i]) == (void *)plan.spared)
            return NULL;
    const uint64_t hash = XXH3_64bits_withSeed(frames, depth * sizeof *frames, (uintptr_t)armed_step);
    for (size_t i = 0; i < path_count; i++)
        if (paths[i].hash == hash)
            return &paths[i];
    if (path_count == MOST_PATHS)
        abort();
    paths[path_count] = (struct path){.hash = hash};
    return &paths[path_count++];
}

static bool is_due(const char *call, bool is_harmless) {
    struct path *path = armed_step && !struck ? current_path() : NULL;
    if (path == NULL)
        return false;
    if (plan.broken && !broken_has_struck && strcmp(call, plan.broken) == 0)
        return broken_has_struck = true;
    if (path->visits++ != path->failures || path->failures == most_failures)
        return false;
    path->failures++;
    struck = is_harmless ? NULL : call;
    return true;
}

static bool strikes(const char *call, bool is_harmless) {
    if (!faults_are_watched())
        return false;
    pthread_mutex_lock(&lock);
    const bool due = is_due(call, is_harmless);
    pthread_mutex_unlock(&lock);
    return due;
}

bool fault_strikes(const char *call) { return strikes(call, false); }
bool harmless_fault_strikes(const char *call) { return strikes(call, true); }

void ledger_add(const char *call, uintptr_t resource) {
    if (!faults_are_watched() || resource == 0)
        return;
    pthread_mutex_lock(&lock);
    if (held == MOST_HELD)
        abort();
    ledger[held++] = (struct holding){call, resource};
    pthread_mutex_unlock(&lock);
}

void ledger_remove(uintptr_t resource) {
    if (!faults_are_watched())
        return;
    pthread_mutex_lock(&lock);
    for (size_t i = held; i-- > 0;) {
        if (ledger[i].resource == resource) {
            ledger[i] = ledger[--held];
            break;
        }
    }
    pthread_mutex_unlock(&lock);
}

const char *fallible_next_leak(void) {
    pthread_mutex_lock(&lock);
    const char *call = held > 0 ? ledger[--held].call : NULL;
    pthread_mutex_unlock(&lock);
    return call;
}
