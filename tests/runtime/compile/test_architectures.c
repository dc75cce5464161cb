/* The built-in programs compile for the supported architectures, which takes no GPU. Programs come from the
 * registries of workloads, policies and baselines. Without SWINGLE_TEST_EXHAUSTIVE, only a sample is compiled. */
#include <criterion/criterion.h>
#include <stdio.h>
#include <string.h>

#include "bench/plan/lineup.h"
#include "bench/plan/sweep.h"
#include "tests/support/harness.h"

enum { ARCHITECTURES = 4, MAX_PROGRAMS = 2048, TUNED_ARCHITECTURE = 90 };

static const int architectures[ARCHITECTURES] = {75, 80, 90, 120};

/* A thread, part of a warp, a warp and a block. */
#define WIDTH_CLASSES "width=1,4,32,256"

/* With empty tasks, a spill can only be the scheduler's own. */
static const char *const spill_free_workload = "delay-none";

struct program {
    struct workload_case spec;
    const char *policy;
    char label[512];  /* equal for equal programs */
    int architecture; /* whose turn it is */
};

static struct program programs[MAX_PROGRAMS];
static size_t program_count;

static void append(char *text, size_t capacity, const char *separator, const char *word) {
    const size_t length = strlen(text);
    cr_assert((size_t)snprintf(text + length, capacity - length, "%s%s", separator, word) < capacity - length);
}

static void add_program(const struct workload_case *spec, const char *policy) {
    struct recipe recipe = {0};
    spec->workload->compose(spec, &recipe);
    struct program program = {.spec = *spec, .policy = policy};
    append(program.label, sizeof program.label, "", spec->workload->name);
    append(program.label, sizeof program.label, " under ", policy);
    for (size_t i = 0; i < recipe.procedure_count; i++)
        append(program.label, sizeof program.label, ", ", recipe.procedures[i]);
    for (size_t i = 0; i < recipe.define_count; i++)
        append(program.label, sizeof program.label, " -D", recipe.defines[i]);

    for (size_t i = 0; i < program_count; i++)
        if (strcmp(programs[i].label, program.label) == 0)
            return;
    cr_assert(program_count < MAX_PROGRAMS);
    programs[program_count++] = program;
}

/* Each case that the words give, under the default policy or under all that `swingle bench` would run it with. */
static void add_cases(const struct workload *workload, const char *const *words, bool under_all) {
    static struct policies policies; /* the cases keep its names */
    cr_assert(policies.count > 0 || policies_add_built_in(&policies, &(struct problem){0}));
    static const swg_runtime_info large_gpu = {.size = sizeof large_gpu,
                                               .backend = SWG_BACKEND_CUDA,
                                               .architecture = 90,
                                               .multiprocessors = 132,
                                               .l2_bytes = UINT64_C(50) << 20,
                                               .free_bytes = UINT64_C(80) << 30,
                                               .total_bytes = UINT64_C(80) << 30};
    struct problem problem = {0};
    static struct sweep sweep; /* never freed: the programs borrow its cases' input */
    const size_t first = sweep.count;
    cr_assert(sweep_add_workload(&sweep, workload, words, &large_gpu, &problem), "%s: %s", workload->name,
              problem.text);
    for (size_t i = first; i < sweep.count; i++) {
        struct lineup lineup;
        cr_assert(lineup_choose(&(struct options){.command = COMMAND_BENCH}, &policies, &sweep.cases[i], false, &lineup,
                                &problem));
        for (size_t k = 0; k < lineup.count; k++)
            if (under_all || strcmp(lineup.contenders[k].name, workload->default_policy) == 0)
                add_program(&sweep.cases[i], lineup.contenders[k].name);
    }
}

static void add_each_value(const struct workload *workload, const struct param *param) {
    char values[512] = "";
    if (param->type == PARAM_CHOICE) {
        append(values, sizeof values, "", param->name);
        for (size_t i = 0; param->choices[i]; i++)
            append(values, sizeof values, i == 0 ? "=" : ",", param->choices[i]);
    } else if (strcmp(param->name, "width") == 0) {
        append(values, sizeof values, "", WIDTH_CLASSES);
    } else {
        return;
    }
    char condition[128] = "";
    if (param->only_with.name)
        snprintf(condition, sizeof condition, "%s=%s", param->only_with.name, param->only_with.choice);
    add_cases(workload, (const char *[]){values, condition[0] ? condition : NULL, NULL}, false);
}

/* Every combination would take too long. So: the defaults under every policy and baseline, one parameter at a time
 * under the default policy, and the scheduler alone at each class of width under all. */
static void list_programs(void) {
    for (size_t i = 0; workload_at(i); i++) {
        const struct workload *workload = workload_at(i);
        const size_t first = program_count;
        add_cases(workload, (const char *[]){NULL}, true);
        for (size_t row = 0; row < workload->params.count; row++)
            add_each_value(workload, &workload->params.rows[row]);
        if (strcmp(workload->name, spill_free_workload) == 0)
            add_cases(workload, (const char *[]){"shape=spawn", WIDTH_CLASSES, NULL}, true);
        /* Each workload starts one further on, so that each policy meets every architecture too. */
        for (size_t k = first; k < program_count; k++)
            programs[k].architecture = architectures[(i + k - first) % ARCHITECTURES];
    }
}

static bool is_spill_free(const struct program *program) {
    return strcmp(program->spec.workload->name, spill_free_workload) == 0;
}

static swg_kernel_info expect_to_compile(const struct program *program, int architecture) {
    struct recipe recipe = {0};
    program->spec.workload->compose(&program->spec, &recipe);
    swg_program_config config = recipe_config(&recipe);
    config.policy = program->policy;
    swg_kernel_info kernel = {.size = sizeof kernel};
    const swg_status status = swg_compile(&config, architecture, &kernel);
    if (status == SWG_ERROR_UNAVAILABLE)
        cr_skip_test("%s", swg_last_error());
    cr_assert(status == SWG_OK, "%s: %s", program->label, swg_last_error());
    cr_expect(kernel.registers > 0, "%s: the assembler's report, which tells of spills, was not read", program->label);
    if (is_spill_free(program))
        cr_expect(kernel.spill_bytes == 0, "%s spills %u bytes at %u registers", program->label, kernel.spill_bytes,
                  kernel.registers);
    return kernel;
}

static void compile_for(int architecture) {
    list_programs();
    cr_assert(program_count > 0);
    if (harness_exhaustive()) {
        for (size_t i = 0; i < program_count; i++)
            if (programs[i].architecture == architecture || harness_every_combination() ||
                (is_spill_free(&programs[i]) && architecture == TUNED_ARCHITECTURE))
                expect_to_compile(&programs[i], architecture);
        return;
    }
    /* The architectures are spread at even steps from the first program to the last. */
    for (size_t i = 0; i < ARCHITECTURES; i++)
        if (architectures[i] == architecture)
            expect_to_compile(&programs[i * (program_count - 1) / (ARCHITECTURES - 1)], architecture);
}

/* Left to itself, the assembler takes 104 and 136 registers for these. */
Test(architectures, a_block_is_not_missed_by_a_few_registers) {
    const uint32_t registers_of_one_more_block[] = {96, 128};
    const struct workload *delay = workload_find("delay-fmads", &(struct problem){0});
    add_cases(delay, (const char *[]){"regs=64,96", NULL}, false);
    cr_assert_eq(program_count, 2);
    for (size_t i = 0; i < 2; i++) {
        const swg_kernel_info kernel = expect_to_compile(&programs[i], TUNED_ARCHITECTURE);
        cr_expect(kernel.registers <= registers_of_one_more_block[i] && kernel.spill_bytes == 0,
                  "%s takes %u registers and spills %u bytes", programs[i].label, kernel.registers, kernel.spill_bytes);
    }
}

/* Or the baseline would be slower than the kernel that it stands for. */
Test(architectures, an_empty_grid_fills_its_multiprocessors) {
    const struct workload *delay = workload_find(spill_free_workload, &(struct problem){0});
    add_cases(delay, (const char *[]){"shape=flat", "width=32,256", NULL}, false);
    cr_assert_eq(program_count, 2);
    for (size_t i = 0; i < program_count; i++) {
        programs[i].policy = SWG_BASELINE_GRID;
        cr_expect_leq(expect_to_compile(&programs[i], TUNED_ARCHITECTURE).registers, 32);
    }
}

/* These share all with launch but the few lines that start a wave. */
Test(architectures, graph_and_cdp) {
    struct harness_spec spec = {.file = "tests/device/waves.cu", .procedures = NAMES("Leaf", "Fan")};
    for (size_t i = 0; i < (harness_exhaustive() ? 2 * ARCHITECTURES : 2); i++) {
        spec.policy = i % 2 == 0 ? SWG_BASELINE_CDP : SWG_BASELINE_GRAPH;
        const swg_program_config config = harness_config(spec);
        const int architecture =
            architectures[(harness_exhaustive() ? i / 2 : i * (ARCHITECTURES - 1)) % ARCHITECTURES];
        swg_kernel_info kernel = {.size = sizeof kernel};
        const swg_status status = swg_compile(&config, architecture, &kernel);
        if (status == SWG_ERROR_UNAVAILABLE && !strstr(swg_last_error(), "cannot be linked"))
            cr_skip_test("%s", swg_last_error());
        cr_expect(status == SWG_OK, "%s for sm_%d: %s", spec.policy, architecture, swg_last_error());
    }
}

Test(architectures, sm_75) { compile_for(75); }
Test(architectures, sm_80) { compile_for(80); }
Test(architectures, sm_90) { compile_for(90); }
Test(architectures, sm_120) { compile_for(120); }
