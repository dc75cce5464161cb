#include "procedures/poisson/check.h"

#include <math.h>
#include <stdlib.h>

enum {
    PATCH_RADIUS = 48,
    CORNER_PATCHES = 4,
    SET_UP_SWEEPS = 12 /* what copying a window costs; it also bounds the reference's memory */
};

static int32_t clamp(double value, int32_t most) { return (int32_t)fmin(fmax(value, 0), most); }

/* As far as it lies in the grid. */
static struct poisson_window square_around(const struct poisson_stencil *stencil, int32_t i, int32_t j, double radius) {
    return (struct poisson_window){clamp(i - radius, stencil->nx + 2), clamp(j - radius, stencil->ny + 2),
                                   clamp(i + radius, stencil->nx + 2), clamp(j + radius, stencil->ny + 2)};
}

static double cost_of(struct poisson_window window, uint64_t sweeps) {
    return (double)poisson_window_points(window) * ((double)sweeps + SET_UP_SWEEPS);
}

static int32_t draw_below(uint64_t *state, int32_t bound) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (int32_t)((*state >> 32) * (uint64_t)bound >> 32);
}

/* Faults gather at edges, so patches lie in the grid's corners and, alternately, where four blocks meet. */
static struct poisson_patch patch_at(const struct poisson_run *run, size_t index, uint64_t *random) {
    const struct poisson_stencil *stencil = &run->equation->stencil;
    int32_t i = index / 2 % 2 == 0 ? stencil->nx : 1;
    int32_t j = index / 2 < CORNER_PATCHES / 2 ? stencil->ny : 1;
    if (index % 2 == 0) {
        i = 1 + draw_below(random, poisson_blocks_x(run->plan, stencil)) * poisson_block_columns(run->plan);
        j = 1 + draw_below(random, poisson_blocks_y(run->plan, stencil)) * run->plan.rows;
    }
    const double steps = (double)run->sweeps * (run->equation->is_sor ? 2 : 1);
    return (struct poisson_patch){.compared = square_around(stencil, i, j, PATCH_RADIUS),
                                  .computed = square_around(stencil, i, j, PATCH_RADIUS + steps)};
}

static void choose_patches(struct poisson_check *check, const struct poisson_run *run, double budget) {
    const struct poisson_window whole = square_around(&run->equation->stencil, 0, 0, INFINITY);
    if (cost_of(whole, run->sweeps) <= budget) {
        check->patches[check->patch_count++] = (struct poisson_patch){.compared = whole, .computed = whole};
        return;
    }
    uint64_t random = run->seed;
    for (size_t index = 0; index < POISSON_MAX_PATCHES; index++) {
        const struct poisson_patch patch = patch_at(run, index, &random);
        if (cost_of(patch.computed, run->sweeps) <= budget) {
            budget -= cost_of(patch.computed, run->sweeps);
            check->patches[check->patch_count++] = patch;
        }
    }
}

static bool prepare(struct poisson_check *check, const struct poisson_run *run, double budget, struct problem *remark) {
    if (check->is_prepared && check->sweeps == run->sweeps)
        return true;
    poisson_check_free(check);
    choose_patches(check, run, budget);
    for (struct poisson_patch *patch = check->patches; patch < check->patches + check->patch_count; patch++) {
        patch->expected = poisson_reference(run->equation, run->first_grid, run->forcing, patch->computed, run->sweeps);
        if (!patch->expected)
            return out_of_memory(remark);
    }
    check->is_prepared = true;
    check->sweeps = run->sweeps;
    return true;
}

static bool patch_matches(const struct poisson_patch *patch, const struct poisson_run *run, struct problem *remark) {
    const struct poisson_window computed = patch->computed;
    for (int32_t j = patch->compared.top; j < patch->compared.bottom; j++) {
        const float *row = run->result + poisson_place(&run->equation->stencil, 0, j);
        const float *expected = patch->expected + (ptrdiff_t)(j - computed.top) * (computed.right - computed.left);
        for (int32_t i = patch->compared.left; i < patch->compared.right; i++)
            if (row[i] != expected[i - computed.left])
                return problem_append(remark, "the point i=%d, j=%d is %.9g, but the reference gives %.9g", i, j,
                                      row[i], expected[i - computed.left]);
    }
    return true;
}

enum verdict poisson_check_run(struct poisson_check *check, const struct poisson_run *run, double budget,
                               struct problem *remark) {
    if (!prepare(check, run, budget, remark))
        return VERDICT_SKIPPED;
    if (check->patch_count == 0) {
        problem_append(remark, "too many sweeps to repeat on the host");
        return VERDICT_SKIPPED;
    }
    for (size_t i = 0; i < check->patch_count; i++)
        if (!patch_matches(&check->patches[i], run, remark))
            return VERDICT_FAILED;
    return VERDICT_PASSED;
}

void poisson_check_free(struct poisson_check *check) {
    for (size_t i = 0; i < check->patch_count; i++)
        free(check->patches[i].expected);
    *check = (struct poisson_check){0};
}
