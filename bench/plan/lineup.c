#include "bench/plan/lineup.h"

#include <assert.h>
#include <string.h>

#include "bench/cli/commas.h"

static const char *grid_obstacle(const struct workload_case *spec) {
    bool is_flat = spec->workload->is_flat && spec->workload->is_flat(spec);
    return is_flat ? NULL : "one kernel launch cannot run tasks that spawn";
}

/* They suit any case. What else stands in their way, the library tells when it is asked for the program. */
static const char *wave_obstacle(const struct workload_case *spec) {
    (void)spec;
    return NULL;
}

static const struct baseline baselines[] = {
    {SWG_BASELINE_GRID, "one ordinary kernel launch over a flat load", grid_obstacle},
    {SWG_BASELINE_LAUNCH, "the host launches a kernel for each procedure in each wave", wave_obstacle},
    {SWG_BASELINE_GRAPH, "the same waves, in a loop inside a CUDA graph", wave_obstacle},
    {SWG_BASELINE_CDP, "the same waves, launched from the device", wave_obstacle},
    {"textbook", "shared-memory tiles and a launch for each step, as people write them", NULL},
    {"cublas", "cuBLAS's SGEMM, for matmul", NULL},
    {"memset", "cudaMemset over the same bytes, for store", NULL},
};

bool baseline_runs_in_waves(const char *name) {
    for (size_t i = 0; baseline_at(i); i++)
        if (strcmp(baselines[i].name, name) == 0)
            return baselines[i].obstacle == wave_obstacle;
    return false;
}

const struct baseline *baseline_at(size_t index) {
    return index < sizeof baselines / sizeof *baselines ? &baselines[index] : NULL;
}

/* "default,steal" may name one policy twice; it runs once. */
static void enter(struct lineup *lineup, struct contender contender) {
    for (size_t i = 0; i < lineup->count; i++)
        if (strcmp(lineup->contenders[i].name, contender.name) == 0)
            return;
    assert(lineup->count < MAX_CONTENDERS);
    lineup->contenders[lineup->count++] = contender;
}

static struct contender contender_of(const struct baseline *baseline, const struct workload_case *spec, bool on_gpu) {
    if (baseline->obstacle == wave_obstacle && !on_gpu && strcmp(baseline->name, SWG_BASELINE_LAUNCH) != 0)
        return (struct contender){.name = baseline->name, .obstacle = "it needs a GPU"};
    if (baseline->obstacle)
        return (struct contender){.name = baseline->name, .obstacle = baseline->obstacle(spec)};
    const struct peer *peer = peer_find(baseline->name, spec->workload->name);
    const char *obstacle = !on_gpu          ? "it needs a GPU"
                           : !peer          ? "it has no kernels for this workload"
                           : peer->obstacle ? peer->obstacle(spec)
                                            : NULL;
    return (struct contender){.name = baseline->name, .obstacle = obstacle, .peer = peer};
}

/* What keeps every baseline from a case, or NULL. */
static const char *common_obstacle(const struct options *options, const struct workload_case *spec) {
    if (spec->workload->drive)
        return "a service needs a resident kernel";
    return options->slice_seconds > 0 ? "only a policy runs in slices" : NULL;
}

static struct lineup everyone(const struct options *options, const struct policies *policies,
                              const struct workload_case *spec, bool on_gpu) {
    struct lineup all = {0};
    for (size_t i = 0; i < policies->count; i++)
        enter(&all, (struct contender){.name = policies->all[i].name, .policy = &policies->all[i]});
    const char *obstacle = common_obstacle(options, spec);
    for (size_t i = 0; i < sizeof baselines / sizeof *baselines; i++)
        enter(&all, obstacle ? (struct contender){.name = baselines[i].name, .obstacle = obstacle}
                             : contender_of(&baselines[i], spec, on_gpu));
    return all;
}

static bool enter_by_name(struct lineup *lineup, const struct lineup *all, const char *name, struct problem *problem) {
    for (size_t i = 0; i < all->count; i++) {
        if (strcmp(all->contenders[i].name, name) == 0) {
            enter(lineup, all->contenders[i]);
            return true;
        }
    }
    refuse(problem, "unknown policy '%s'; choose from default", name);
    for (size_t i = 0; i < all->count; i++)
        problem_append(problem, ", %s", all->contenders[i].name);
    return false;
}

bool lineup_choose(const struct options *options, const struct policies *policies, const struct workload_case *spec,
                   bool on_gpu, struct lineup *lineup, struct problem *problem) {
    struct lineup all = everyone(options, policies, spec, on_gpu);
    lineup->count = 0;
    for (size_t i = 0; i < all.count && !options->policies; i++) {
        const struct contender contender = all.contenders[i];
        const bool is_plugged_in = contender.policy && contender.policy->path;
        if (options->command == COMMAND_BENCH ? !contender.obstacle : is_plugged_in)
            enter(lineup, contender);
    }
    if (lineup->count > 0)
        return true;

    const char *names = options->policies ? options->policies : "default";
    for (size_t i = 0; i < commas_count(names); i++) {
        struct list_item name;
        if (!commas_item(names, i, &name, problem))
            return false;
        bool is_default = strcmp(name.text, "default") == 0;
        if (!enter_by_name(lineup, &all, is_default ? spec->workload->default_policy : name.text, problem))
            return false;
    }
    return true;
}
