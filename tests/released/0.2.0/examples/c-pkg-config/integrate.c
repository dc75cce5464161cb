/* Runs the procedure in integrate.cu, which it reads from the current folder: on a GPU if there is one. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include <swingle/swingle.h>

/* The procedure's structs, member for member. */
struct args {
    double peak_width, tolerance;
};
struct payload {
    double from, to;
};
struct totals {
    double area;
    uint64_t pieces;
};

static void must(swg_status status) {
    if (status != SWG_OK) {
        fprintf(stderr, "integrate: %s\n", swg_last_error());
        exit(1);
    }
}

int main(void) {
    const swg_source file = {.name = "integrate.cu"}; /* no text, so it is read */
    const char *const procedure = "Interval";         /* number 0 from here on */
    const swg_program_config config = {
        .size = sizeof config, .sources = &file, .source_count = 1, .procedures = &procedure, .procedure_count = 1};

    swg_runtime *runtime = NULL;
    swg_program *program = NULL;
    must(swg_runtime_create(NULL, &runtime));
    must(swg_program_create(runtime, &config, &program));

    const struct args args = {.peak_width = 1e-6, .tolerance = 1e-12};
    const struct payload whole = {.from = -1, .to = 1};
    struct totals totals;
    must(swg_program_set_args(program, 0, &args, sizeof args));
    must(swg_program_push(program, 0, &whole, sizeof whole, 1));
    must(swg_program_start(program, NULL));
    must(swg_program_wait(program, SWG_WAIT_FOREVER));
    must(swg_program_get_totals(program, 0, &totals, sizeof totals));

    swg_program_destroy(program);
    swg_runtime_destroy(runtime);

    const double error = fabs(totals.area - 2 * atan(1 / args.peak_width));
    printf("area %.12f from %" PRIu64 " pieces, off by %.1e\n", totals.area, totals.pieces, error);
    return error < 1e-10 ? 0 : 1;
}
