/* METG: its arithmetic on synthetic curves, and the command around it. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "bench/measure/metg_results.h"
#include "tests/support/command.h"
#include "tests/support/harness.h"

/* A task takes `overhead` seconds, and then works at `speed` its per second. */
struct model {
    double overhead;
    double speed;
    double run_per_task; /* a run's time over the granularity */
};

static struct metg_curve trace(struct model model) {
    struct metg_curve curve = {0};
    double granularity = 0;
    for (uint64_t its; (its = metg_next_its(&curve, granularity * model.run_per_task)) != 0;) {
        cr_assert(curve.count < METG_MAX_POINTS);
        granularity = model.overhead + (double)its / model.speed;
        curve.points[curve.count++] = (struct metg_point){its, granularity, (double)its / granularity};
    }
    return curve;
}

static bool is_near(double value, double expected) { return fabs(value / expected - 1) < 1e-9; }

Test(metg, a_fixed_overhead_gives_twice_that_overhead) {
    for (int step = 0; step < 20; step++) {
        const double overhead = 1e-7 * pow(1.37, step);
        const struct metg_curve curve = trace((struct model){overhead, 1e9, 1});
        const struct metg metg = metg_of(&curve, 1e9);
        cr_expect(metg.kind == METG_FOUND && is_near(metg.seconds, 2 * overhead), "%g for %g", metg.seconds, overhead);
        cr_expect(metg.best_rate > 0.96e9 && curve.count <= 16, "%g in %zu points", metg.best_rate, curve.count);
    }
}

Test(metg, the_peak_may_be_another_contenders) {
    const struct metg_curve curve = trace((struct model){1e-6, 0.75e9, 1});
    cr_expect(is_near(metg_of(&curve, 1e9).seconds, 3e-6));
    const struct metg never = metg_of(&curve, 1.6e9);
    cr_expect(never.kind == METG_NEVER && never.seconds == 0 && never.best_rate > 0.7e9);
}

Test(metg, the_ends_of_a_curve) {
    const struct metg_curve free_tasks = trace((struct model){0, 1e9, 1});
    const struct metg bound = metg_of(&free_tasks, 1e9);
    cr_expect(bound.kind == METG_AT_MOST && is_near(bound.seconds, 1e-9));
    cr_expect(metg_of(&(struct metg_curve){0}, 1e9).kind == METG_NOT_MEASURED);

    const struct metg_curve exact = {{{1, 1, 1}, {2, 1, 2}, {8, 2, 4}}, 3};
    cr_expect(is_near(metg_of(&exact, 4).seconds, 1));
    cr_expect(is_near(metg_of(&exact, 8).seconds, 2));

    cr_expect(trace((struct model){1, INFINITY, 1}).count > 0, "a time that never grows must end the curve too");
    cr_expect(trace((struct model){1e-6, 1e9, 1e6}).count < trace((struct model){1e-6, 1e9, 1}).count);
}

static uint64_t add_point(struct metg_results *points, enum outcome outcome, uint64_t its, double seconds) {
    const struct result result = {
        .outcome = outcome, .its = its, .median = seconds, .rate = (double)its / seconds, .program.tasks = 8};
    uint64_t next_its = 0;
    cr_assert(metg_results_add(points, &result, &next_its, &(struct problem){0}));
    return next_its;
}

Test(metg, a_contender_that_failed_sets_no_peak) {
    struct metg_results points = {.workers = 4};
    add_point(&points, OUTCOME_TIMED, 1, 1e-9);
    cr_assert(add_point(&points, OUTCOME_WRONG_ANSWER, 4, 1e-9) == 0);
    for (uint64_t its = 1; its != 0;)
        its = add_point(&points, OUTCOME_TIMED, its, 1e-6 * (double)(100 + its));
    metg_results_conclude(&points);
    cr_expect(points.results[0].metg.kind == METG_NOT_MEASURED);
    const struct metg metg = points.results[2].metg;
    cr_expect(metg.kind == METG_FOUND && metg.peak_rate < 1e6 && fabs(metg.seconds / 100e-6 - 1) < 0.04, "%g",
              metg.seconds);
    free(points.results);
}

Test(metg, every_point_is_a_verified_result) {
    const struct command_output output =
        command_run("bench delay-fmads shape=stencil_1d points=4 steps=3 --metg --policy steal,grid --json");
    json_t *document = command_json(&output, 0);
    json_t *results = json_object_get(document, "results");
    cr_assert(json_array_size(results) >= 3, "%s", output.out);
    double best = 0;
    for (size_t i = 0; i + 1 < json_array_size(results); i++) {
        json_int_t its = 0, work = 0, workers = 0;
        double seconds = 0, granularity = 0, efficiency = 0, metg = 0;
        cr_assert(json_unpack(json_array_get(results, i), "{s{sI} s{sI} sF s{sI sF sF sF}}", "params", "its", &its,
                              "answer", "work", &work, "seconds", &seconds, "metg", "workers", &workers, "granularity",
                              &granularity, "efficiency", &efficiency, "seconds", &metg) == 0,
                  "%s", output.out);
        cr_expect(work == its * 12 * 32 && workers == 4 && fabs(granularity * 3 / seconds - 1) < 1e-6 && metg > 0);
        best = fmax(best, efficiency);
    }
    cr_expect(best == 1);
    cr_expect(strstr(output.out, "not applicable"));
    json_decref(document);
}

Test(metg, is_refused_where_it_has_no_meaning) {
    static const char *const lines[] = {"bench", "bench uts", "run delay-fmads", "bench delay-fmads its=4",
                                        "bench delay-fmads regs=16,0"};
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        const struct command_output output = command_run("%s --metg", lines[i]);
        cr_expect(output.status == 2 && !output.out[0] && strstr(output.err, "--metg"), "%s: %s", lines[i], output.err);
    }
}
