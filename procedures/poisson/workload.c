/* The host side of jacobi and sor. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "procedures/poisson/settings.h"
#include "procedures/poisson/state.h"

/* The last two only with a tolerance. */
enum { PASS_PROCEDURE, MEASURE_PROCEDURE, JUDGE_PROCEDURE };

/* Point updates of the reference, at 1 to 4 ns each. */
static const double check_budget = 2e9;

static bool has_tolerance(const struct workload_case *spec) { return params_get(&spec->params, "tol") != NULL; }
static size_t grid_bytes(const struct poisson_args *args) {
    return poisson_grid_floats(&args->stencil) * sizeof(float);
}
static size_t block_count(const struct poisson_args *args) { return (size_t)args->blocks_x * (size_t)args->blocks_y; }

static size_t counter_bytes(const struct poisson_args *args) {
    return (2 * block_count(args) + 1) * POISSON_COUNTER_STRIDE * sizeof(uint32_t);
}

static bool has_square_cells(const struct params *params) {
    return params_get(params, "hx") ? params_real(params, "hx") == params_real(params, "hy")
                                    : params_count(params, "nx") == params_count(params, "ny");
}

static void compose(const struct workload_case *spec, struct recipe *recipe) {
    const struct poisson_plan plan = poisson_plan_of(&spec->params);
    const bool is_sor = spec->workload->variant == POISSON_SOR_VARIANT;
    recipe_add_folder(recipe, "procedures/poisson/");
    recipe_add_procedure(recipe, "PoissonPass");
    if (has_tolerance(spec)) {
        recipe_add_procedure(recipe, "PoissonMeasure");
        recipe_add_procedure(recipe, "PoissonJudge");
    }
    recipe_define(recipe, "POISSON_SOR=%d", is_sor);
    recipe_define(recipe, "POISSON_SQUARE=%d", !is_sor && has_square_cells(&spec->params));
    recipe_define(recipe, "POISSON_CONVERGES=%d", has_tolerance(spec));
    if (plan.method == POISSON_STREAM)
        recipe_define(recipe, "POISSON_STREAM_HALO=%d", plan.halo);
    else
        recipe_define(recipe, "POISSON_TILE_WARP_ROWS=%d", poisson_warp_rows(plan, is_sor));
}

static bool open_convergence(struct job *job, struct problem *problem) {
    struct poisson_state *state = job->state;
    struct poisson_args *args = &state->args;
    state->residual_scale = poisson_residual_scale(&args->stencil, state->first_grid, state->forcing);
    args->target = params_real(&job->spec->params, "tol") * state->residual_scale;
    args->patience = poisson_patience(job->spec->input);
    return job_alloc(job, sizeof *args->progress, &args->progress, problem) &&
           job_alloc(job, block_count(args) * sizeof *args->squares, &args->squares, problem);
}

static bool open_job(struct job *job, struct problem *problem) {
    struct poisson_state *state = job->state;
    struct poisson_args *args = &state->args;
    const struct poisson_equation *equation = job->spec->input;
    const struct poisson_plan plan = poisson_plan_of(&job->spec->params);
    *args = (struct poisson_args){.stencil = equation->stencil,
                                  .halo = plan.halo,
                                  .block_columns = poisson_block_columns(plan),
                                  .block_rows = plan.rows,
                                  .blocks_x = poisson_blocks_x(plan, &equation->stencil),
                                  .blocks_y = poisson_blocks_y(plan, &equation->stencil)};
    state->sweeps = params_count(&job->spec->params, "sweeps");

    const size_t bytes = grid_bytes(args);
    state->first_grid = calloc(1, bytes);
    state->forcing = calloc(1, bytes);
    state->result = malloc(bytes);
    if (!state->first_grid || !state->forcing || !state->result)
        return out_of_memory(problem);
    poisson_fill(equation, state->first_grid, state->forcing);

    /* No task writes the boundary rows, so the second grid gets them here. */
    return job_alloc(job, bytes, &args->grids[0], problem) &&
           job_upload(job, state->first_grid, bytes, &args->grids[1], problem) &&
           job_upload(job, state->forcing, bytes, &args->forcing, problem) &&
           job_alloc(job, counter_bytes(args), &args->counters, problem) &&
           (!has_tolerance(job->spec) || open_convergence(job, problem));
}

static bool push_every_block(const struct poisson_args *args, swg_program *program, size_t procedure, uint64_t steps,
                             struct problem *problem) {
    struct poisson_payload *tasks = malloc(block_count(args) * sizeof *tasks);
    if (!tasks)
        return out_of_memory(problem);
    for (uint32_t block = 0; block < block_count(args); block++)
        tasks[block] = (struct poisson_payload){.steps = steps, .block = block};
    const swg_status status = swg_program_push(program, procedure, tasks, sizeof *tasks, block_count(args));
    free(tasks);
    return succeeded(status, problem);
}

static bool load(struct job *job, swg_program *program, struct problem *problem) {
    const struct poisson_args *args = &((const struct poisson_state *)job->state)->args;
    const bool converges = has_tolerance(job->spec);
    for (size_t procedure = 0; procedure <= (converges ? JUDGE_PROCEDURE : PASS_PROCEDURE); procedure++)
        if (!succeeded(swg_program_set_args(program, job->first_procedure + procedure, args, sizeof *args), problem))
            return false;
    const uint64_t steps = poisson_steps_of(job->spec);
    if (!converges && steps == 0)
        return true;
    return push_every_block(args, program, job->first_procedure + (converges ? MEASURE_PROCEDURE : PASS_PROCEDURE),
                            steps, problem);
}

static bool reset(struct job *job, swg_program *program, struct problem *problem) {
    (void)program;
    const struct poisson_state *state = job->state;
    const struct poisson_args *args = &state->args;
    return succeeded(swg_runtime_upload(job->runtime, args->grids[0], state->first_grid, grid_bytes(args)), problem) &&
           succeeded(swg_runtime_zero(job->runtime, args->counters, counter_bytes(args)), problem) &&
           (!args->progress ||
            succeeded(swg_runtime_zero(job->runtime, args->progress, sizeof *args->progress), problem));
}

/* Finds the grid that holds the result, and the sweeps that led there. */
static bool locate_result(struct job *job, struct poisson_progress *progress, struct problem *problem) {
    struct poisson_state *state = job->state;
    if (!has_tolerance(job->spec)) {
        const uint64_t halo = (uint64_t)state->args.halo;
        state->result_grid = (poisson_steps_of(job->spec) + halo - 1) / halo % 2;
        return true;
    }
    if (!succeeded(swg_runtime_download(job->runtime, progress, state->args.progress, sizeof *progress), problem))
        return false;
    state->result_grid = progress->grid;
    state->sweeps = progress->sweeps;
    return true;
}

static void add_real(struct answer *answer, const char *name, double value) {
    answer->fields[answer_field_count(answer)] = (struct answer_field){.name = name, .is_real = true, .real = value};
}

/* For a run that went wrong although its input was fit to run. */
static bool as_failed_run(struct problem *problem) {
    problem->status = SWG_ERROR_TASK;
    return false;
}

static bool collect(struct job *job, swg_program *program, struct answer *answer, struct problem *problem) {
    struct poisson_state *state = job->state;
    const struct poisson_args *args = &state->args;
    struct poisson_progress progress = {0};
    if ((program && !locate_result(job, &progress, problem)) ||
        !succeeded(swg_runtime_download(job->runtime, state->result, args->grids[state->result_grid], grid_bytes(args)),
                   problem))
        return false;

    const double norm = poisson_norm(&args->stencil, state->result);
    if (!isfinite(norm) || !isfinite(progress.residual)) {
        refuse(problem, "the grid overflowed fp32; scale f and u0 down");
        return as_failed_run(problem);
    }
    if (progress.outcome == POISSON_STALLED) {
        refuse(problem,
               "fp32 cannot reach tol=%g: after %" PRIu64 " sweeps the relative residual has stopped falling, at %.3g",
               params_real(&job->spec->params, "tol"), progress.sweeps,
               progress.least_residual / state->residual_scale);
        return as_failed_run(problem);
    }

    *answer = (struct answer){.fields = {{.name = "sweeps", .integer = (int64_t)state->sweeps}},
                              .work = (double)args->stencil.nx * args->stencil.ny * (double)state->sweeps};
    add_real(answer, "norm", norm);
    if (poisson_is_built_in(job->spec->input))
        add_real(answer, "max_error", poisson_max_error(job->spec->input, state->result));
    if (has_tolerance(job->spec))
        add_real(answer, "residual", progress.residual > 0 ? progress.residual / state->residual_scale : 0);
    return true;
}

static enum verdict verify(struct job *job, struct problem *remark) {
    struct poisson_state *state = job->state;
    if (has_tolerance(job->spec)) {
        const double summing_slack = 1 + 1e-6;
        const double residual = poisson_residual_norm(&state->args.stencil, state->result, state->forcing);
        if (residual > state->args.target * summing_slack) {
            problem_append(remark, "the relative residual is %g, which is over tol", residual / state->residual_scale);
            return VERDICT_FAILED;
        }
    }
    const struct poisson_run run = {.equation = job->spec->input,
                                    .plan = poisson_plan_of(&job->spec->params),
                                    .first_grid = state->first_grid,
                                    .forcing = state->forcing,
                                    .result = state->result,
                                    .sweeps = state->sweeps,
                                    .seed = job->seed};
    const enum verdict verdict = poisson_check_run(&state->check, &run, check_budget, remark);
    if (verdict != VERDICT_SKIPPED || !has_tolerance(job->spec))
        return verdict;
    problem_append(remark, "; only the residual was checked");
    return VERDICT_PASSED;
}

static bool save(struct job *job, struct problem *problem) {
    const struct poisson_state *state = job->state;
    const struct poisson_stencil *stencil = &state->args.stencil;
    const char *path = params_text(&job->spec->params, "out");
    return !path || npy_write(path, state->result + poisson_place(stencil, 0, 0), (size_t)stencil->ny + 2,
                              (size_t)stencil->nx + 2, stencil->pitch, problem);
}

static void close_job(struct job *job) {
    struct poisson_state *state = job->state;
    poisson_check_free(&state->check);
    free(state->first_grid);
    free(state->forcing);
    free(state->result);
}

#define POISSON_HOOKS                                                                                                  \
    .default_policy = "steal", .rate_unit = "cells/s", .state_bytes = sizeof(struct poisson_state),                    \
    .validate = poisson_validate, .release = poisson_release, .compose = compose, .open = open_job, .load = load,      \
    .reset = reset, .collect = collect, .verify = verify, .save = save, .close = close_job

const struct workload jacobi_workload = {
    .name = "jacobi",
    .summary = "Jacobi sweeps for Poisson's equation: a task for each block, with no barrier between sweeps",
    .params = {poisson_params, POISSON_PARAM_COUNT - 1},
    .variant = POISSON_JACOBI_VARIANT,
    POISSON_HOOKS,
};

const struct workload sor_workload = {
    .name = "sor",
    .summary = "red-black successive over-relaxation for Poisson's equation, in the same blocks as jacobi",
    .params = {poisson_params, POISSON_PARAM_COUNT},
    .variant = POISSON_SOR_VARIANT,
    POISSON_HOOKS,
};
