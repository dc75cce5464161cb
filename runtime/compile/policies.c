/* The built-in policies are the files in schedulers/: the name of one is the file's, and its summary the first line. */
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "runtime/compile/embedded.h"

enum { MAX_POLICIES = 32 };

static struct {
    char name[32];
    char summary[128];
} policies[MAX_POLICIES];
static size_t policy_count;

static void list_policies(void) {
    for (size_t i = 0; i < swg_embedded_source_count && policy_count < MAX_POLICIES; i++) {
        const swg_source *source = &swg_embedded_sources[i];
        char next = 0; /* a folder holds a policy's parts */
        if (sscanf(source->name, "schedulers/%31[^./]%c", policies[policy_count].name, &next) == 2 && next == '.')
            (void)sscanf(source->text, "// %127[^\n]", policies[policy_count++].summary);
    }
}

static bool exists(size_t index) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, list_policies);
    return index < policy_count;
}

const char *swg_policy_name(size_t index) { return exists(index) ? policies[index].name : NULL; }

const char *swg_policy_summary(size_t index) { return exists(index) ? policies[index].summary : NULL; }
