/* The discrete problem, built-in or the user's, in the layout that poisson.h describes. */
#ifndef PROCEDURES_POISSON_EQUATION_H
#define PROCEDURES_POISSON_EQUATION_H

#include "common/formats/npy.h"
#include "procedures/poisson/poisson.h"

enum { POISSON_MAX_SIDE = 1 << 29 };

enum poisson_init { POISSON_ZERO, POISSON_RIPPLE };

struct poisson_equation {
    struct poisson_stencil stencil;
    bool is_sor;
    double hx, hy;
    enum poisson_init init; /* of the built-in problem */
    struct npy_array f, u0; /* the user's; one that is missing stands for zeros */
};

/* From nx, ny, hx and hy, sets the rest of the stencil but omega. */
void poisson_discretise(struct poisson_equation *equation);

bool poisson_is_built_in(const struct poisson_equation *equation);
size_t poisson_grid_floats(const struct poisson_stencil *stencil);
size_t poisson_place(const struct poisson_stencil *stencil, int32_t i, int32_t j);

/* Writes the first grid and the forcing, which are zeros so far. */
void poisson_fill(const struct poisson_equation *equation, float *grid, float *forcing);

/* Over the interior. The error is that from the built-in problem's exact solution. */
double poisson_norm(const struct poisson_stencil *stencil, const float *grid);
double poisson_max_error(const struct poisson_equation *equation, const float *grid);
double poisson_residual_norm(const struct poisson_stencil *stencil, const float *grid, const float *forcing);
/* What a residual is relative to: the norm of the right-hand side with the boundary's terms, or if that is zero, the
 * first grid's residual. */
double poisson_residual_scale(const struct poisson_stencil *stencil, const float *grid, const float *forcing);

double poisson_optimal_omega(const struct poisson_stencil *stencil);
/* Sweeps in which exact arithmetic would at least halve the residual. */
uint64_t poisson_patience(const struct poisson_equation *equation);

#endif
