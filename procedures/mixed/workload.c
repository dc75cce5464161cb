/* Four workloads in one kernel at once. Each part is an ordinary job, which knows only where its procedures begin. */
#include "procedures/workload.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { PARTS = 4, MAX_PART_SETTINGS = 4 };

/* clang-format off */
static const struct param mixed_params[] = {
    {.name = "size", .summary = "nw: the length of both sequences", .counts = {1, COUNT_MAX},
     .gpu_default = "32Ki", .cpu_default = "200"},
    {.name = "n", .summary = "matmul: the side of all three matrices", .counts = {1, COUNT_MAX},
     .gpu_default = "3Ki", .cpu_default = "40"},
    {.name = "nx", .summary = "jacobi: the side of the grid", .counts = {1, COUNT_MAX},
     .gpu_default = "2Ki", .cpu_default = "30"},
    {.name = "sweeps", .summary = "jacobi: its sweeps", .counts = {0, COUNT_MAX},
     .gpu_default = "96", .cpu_default = "10"},
    {.name = "tasks", .summary = "delay-fmads: flat thread tasks", .counts = {0, COUNT_MAX},
     .gpu_default = "4Mi", .cpu_default = "500"},
    {.name = "its", .summary = "delay-fmads: FMAs in each", .counts = {0, COUNT_MAX},
     .gpu_default = "4Ki", .cpu_default = "16"},
};

/* A setting's text is the name of one of the parameters above, or else the value itself. */
static const struct part {
    const char *workload;
    const char *answer;
    struct setting settings[MAX_PART_SETTINGS];
} parts[PARTS] = {
    {"nw", "nw_seconds", {{"size", "size"}}},
    {"matmul", "matmul_seconds", {{"m", "n"}, {"n", "n"}, {"k", "n"}}},
    {"jacobi", "jacobi_seconds", {{"nx", "nx"}, {"ny", "nx"}, {"sweeps", "sweeps"}, {"init", "ripple"}}},
    {"delay-fmads", "delay_seconds", {{"tasks", "tasks"}, {"its", "its"}, {"width", "1"}}},
};
/* clang-format on */

struct mixed_state {
    struct job jobs[PARTS];
    size_t procedure_count;
};

static bool validate_part(const struct part *part, const struct params *params, const swg_runtime_info *device,
                          struct workload_case *spec, struct problem *problem) {
    struct setting settings[MAX_PART_SETTINGS];
    char numbers[MAX_PART_SETTINGS][24];
    size_t count = 0;
    for (; count < MAX_PART_SETTINGS && part->settings[count].name; count++) {
        settings[count] = part->settings[count];
        const struct param_value *value = params_get(params, settings[count].text);
        if (value) {
            snprintf(numbers[count], sizeof *numbers, "%" PRIu64, value->count);
            settings[count].text = numbers[count];
        }
    }
    spec->workload = workload_find(part->workload, problem);
    return params_resolve(spec->workload->params, settings, count, device->backend == SWG_BACKEND_CPU, &spec->params,
                          problem) &&
           spec->workload->validate(spec, device, problem);
}

static bool validate(struct workload_case *spec, const swg_runtime_info *device, struct problem *problem) {
    struct workload_case *specs = spec->input = calloc(PARTS, sizeof *specs);
    bool valid = specs || out_of_memory(problem);
    for (size_t i = 0; specs && valid && i < PARTS; i++)
        valid = validate_part(&parts[i], &spec->params, device, &specs[i], problem);
    return valid;
}

static void release(struct workload_case *spec) {
    struct workload_case *specs = spec->input;
    for (size_t i = 0; specs && i < PARTS; i++)
        if (specs[i].workload && specs[i].workload->release)
            specs[i].workload->release(&specs[i]);
    free(specs);
}

static void compose(const struct workload_case *spec, struct recipe *recipe) {
    const struct workload_case *specs = spec->input;
    recipe->is_shared = true;
    for (size_t i = 0; i < PARTS; i++)
        specs[i].workload->compose(&specs[i], recipe);
    recipe->profile = true;
    recipe->blocks = 0; /* a part's own choice does not suit the others */
}

static bool open_job(struct job *job, struct problem *problem) {
    struct mixed_state *state = job->state;
    const struct workload_case *specs = job->spec->input;
    for (size_t i = 0; i < PARTS; i++) {
        if (!job_open(&state->jobs[i], &specs[i], job->runtime, job->seed, problem))
            return false;
        struct recipe alone = {0};
        specs[i].workload->compose(&specs[i], &alone);
        state->jobs[i].first_procedure = state->procedure_count;
        state->procedure_count += alone.procedure_count;
    }
    return true;
}

static struct job *jobs_of(const struct job *job) { return ((struct mixed_state *)job->state)->jobs; }

static bool load(struct job *job, swg_program *program, struct problem *problem) {
    for (struct job *part = jobs_of(job); part < jobs_of(job) + PARTS; part++) {
        struct recipe alone = {.starts_nodes_early = job->runs_graphs}; /* no part has a graph otherwise */
        part->spec->workload->compose(part->spec, &alone);
        part->runs_graphs = alone.runs_graphs;
        if (!part->spec->workload->load(part, program, problem))
            return false;
    }
    return true;
}

static bool reset(struct job *job, swg_program *program, struct problem *problem) {
    for (struct job *part = jobs_of(job); part < jobs_of(job) + PARTS; part++)
        if (part->spec->workload->reset && !part->spec->workload->reset(part, program, problem))
            return false;
    return true;
}

static bool collect(struct job *job, swg_program *program, struct answer *answer, struct problem *problem) {
    const struct mixed_state *state = job->state;
    *answer = (struct answer){.work = 1};
    for (size_t i = 0; i < PARTS; i++) {
        struct job *part = &jobs_of(job)[i];
        struct answer own;
        if (!part->spec->workload->collect(part, program, &own, problem))
            return false;
        struct answer_field *end = &answer->fields[i];
        *end = (struct answer_field){.name = parts[i].answer, .is_real = true};
        const size_t past_last = i + 1 < PARTS ? part[1].first_procedure : state->procedure_count;
        for (size_t procedure = part->first_procedure; procedure < past_last; procedure++) {
            swg_procedure_info info = {.size = sizeof info};
            if (!succeeded(swg_program_get_procedure_info(program, procedure, &info), problem))
                return false;
            end->real = info.end_seconds > end->real ? info.end_seconds : end->real;
        }
    }
    return true;
}

static enum verdict verify(struct job *job, struct problem *remark) {
    enum verdict worst = VERDICT_PASSED;
    for (struct job *part = jobs_of(job); part < jobs_of(job) + PARTS; part++) {
        struct problem own = {0};
        const enum verdict verdict = part->spec->workload->verify(part, &own);
        if (verdict != VERDICT_PASSED)
            problem_append(remark, "%s%s: %s", remark->text[0] ? "; " : "", part->spec->workload->name, own.text);
        worst = verdict > worst ? verdict : worst;
    }
    return worst;
}

static void close_job(struct job *job) {
    for (size_t i = 0; i < PARTS; i++)
        job_close(&jobs_of(job)[i]);
}

const struct workload mixed_workload = {
    .name = "mixed",
    .summary = "nw, matmul, jacobi and delay-fmads in one kernel, with the time at which each ends",
    .params = {mixed_params, sizeof mixed_params / sizeof *mixed_params},
    .default_policy = "plan",
    .rate_unit = "mixes/s",
    .state_bytes = sizeof(struct mixed_state),
    .validate = validate,
    .release = release,
    .compose = compose,
    .open = open_job,
    .load = load,
    .reset = reset,
    .collect = collect,
    .verify = verify,
    .close = close_job,
};
