#include "procedures/workload.h"

#include <string.h>

/* The one list behind the command's help, its look-ups and the tests. */
#define EACH_WORKLOAD(X)                                                                                               \
    X(delay_none_workload)                                                                                             \
    X(delay_clock_workload)                                                                                            \
    X(delay_fmads_workload)                                                                                            \
    X(delay_mem_workload)                                                                                              \
    X(matmul_workload)                                                                                                 \
    X(store_workload)                                                                                                  \
    X(uts_workload)                                                                                                    \
    X(nw_workload)                                                                                                     \
    X(jacobi_workload)                                                                                                 \
    X(sor_workload)                                                                                                    \
    X(fib_workload)                                                                                                    \
    X(service_workload)                                                                                                \
    X(mixed_workload)

#define DECLARE(name) extern const struct workload name;
EACH_WORKLOAD(DECLARE)

#define ADDRESS(name) &(name),
static const struct workload *const workloads[] = {EACH_WORKLOAD(ADDRESS)};

enum { WORKLOAD_COUNT = sizeof workloads / sizeof(const struct workload *) };

static const struct workload *added[MAX_ADDED_WORKLOADS];
static size_t added_count;

const struct workload *workload_added_at(size_t index) { return index < added_count ? added[index] : NULL; }

const struct workload *workload_at(size_t index) {
    return index < WORKLOAD_COUNT ? workloads[index] : workload_added_at(index - WORKLOAD_COUNT);
}

bool workload_add(const struct workload *workload, struct problem *problem) {
    for (size_t i = 0; workload_at(i); i++)
        if (strcmp(workload_at(i)->name, workload->name) == 0)
            return refuse(problem, "the name '%s' is taken by %s", workload->name,
                          i < WORKLOAD_COUNT ? "a built-in workload" : "another plug-in");
    if (added_count == MAX_ADDED_WORKLOADS)
        return refuse(problem, "there may be %d plugged-in workloads at most", MAX_ADDED_WORKLOADS);
    added[added_count++] = workload;
    return true;
}

const struct workload *workload_find(const char *name, struct problem *problem) {
    for (size_t i = 0; workload_at(i); i++)
        if (strcmp(workload_at(i)->name, name) == 0)
            return workload_at(i);
    refuse(problem, "unknown workload '%s'; choose from", name);
    for (size_t i = 0; workload_at(i); i++)
        problem_append(problem, "%s %s", i ? "," : "", workload_at(i)->name);
    return NULL;
}
