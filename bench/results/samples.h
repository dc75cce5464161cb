/* Order statistics of one sample or more. */
#ifndef BENCH_RESULTS_SAMPLES_H
#define BENCH_RESULTS_SAMPLES_H

#include <stdlib.h>

static inline int samples_order(const void *left, const void *right) {
    return (*(const double *)left > *(const double *)right) - (*(const double *)left < *(const double *)right);
}

static inline void samples_sort(double *samples, size_t count) {
    qsort(samples, count, sizeof *samples, samples_order);
}

/* Interpolates between the two nearest. */
static inline double samples_quantile(const double *sorted, size_t count, double fraction) {
    const double position = fraction * (double)(count - 1);
    const size_t below = (size_t)position;
    return below + 1 < count ? sorted[below] + (position - (double)below) * (sorted[below + 1] - sorted[below])
                             : sorted[below];
}

#endif
