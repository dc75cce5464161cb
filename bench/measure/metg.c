#include "bench/measure/metg.h"

/* The first point is nearly all overhead. So where a run takes n times as long, the rate is within 1/n of the best that
 * the contender can reach. A slow one, which will not set the peak, may stop sooner. */
static const double saturated_growth = 32;
static const double slow_saturated_growth = 8;
static const double slow_run_seconds = 0.1;
/* Under this, the work is still lost in the overhead, and every other point can be left out. */
static const double flat_growth = 1.1;

static const uint64_t most_its = UINT64_C(1) << (METG_MAX_POINTS - 1);

uint64_t metg_next_its(const struct metg_curve *curve, double run_seconds) {
    if (curve->count == 0)
        return 1;
    const struct metg_point *last = &curve->points[curve->count - 1];
    double overhead = last->granularity;
    for (size_t i = 0; i < curve->count; i++)
        overhead = curve->points[i].granularity < overhead ? curve->points[i].granularity : overhead;

    if (last->granularity >= overhead * (run_seconds < slow_run_seconds ? saturated_growth : slow_saturated_growth))
        return 0;
    const uint64_t its = last->its * (last->granularity < overhead * flat_growth ? 4 : 2);
    return its <= most_its ? its : 0;
}

double metg_best_rate(const struct metg_curve *curve) {
    double best = 0;
    for (size_t i = 0; i < curve->count; i++)
        best = curve->points[i].rate > best ? curve->points[i].rate : best;
    return best;
}

/* Takes time to be linear in the work between the points, which is exact for a fixed overhead per task. Then the work
 * in excess of what `rate` would do in that time is linear too, and the answer is where it is zero. */
static double granularity_at(double rate, struct metg_point below, struct metg_point above) {
    const double shortfall = (rate - below.rate) * below.granularity;
    const double excess = (above.rate - rate) * above.granularity;
    return below.granularity + (above.granularity - below.granularity) * shortfall / (shortfall + excess);
}

struct metg metg_of(const struct metg_curve *curve, double peak_rate) {
    struct metg metg = {.kind = METG_NEVER, .best_rate = metg_best_rate(curve), .peak_rate = peak_rate};
    if (metg.best_rate == 0)
        metg.kind = METG_NOT_MEASURED;
    const struct metg_point *points = curve->points;
    for (size_t i = 0; i < curve->count && peak_rate > 0; i++) {
        if (points[i].rate >= peak_rate / 2) {
            metg.kind = i == 0 ? METG_AT_MOST : METG_FOUND;
            metg.seconds = i == 0 ? points[0].granularity : granularity_at(peak_rate / 2, points[i - 1], points[i]);
            break;
        }
    }
    return metg;
}

const char *metg_kind_name(enum metg_kind kind) {
    static const char *const names[] = {[METG_FOUND] = "found",
                                        [METG_AT_MOST] = "at most",
                                        [METG_NEVER] = "never reached",
                                        [METG_NOT_MEASURED] = "not measured"};
    return names[kind];
}
