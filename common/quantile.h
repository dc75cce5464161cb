/* Medians and quartiles of one value or more. */
#ifndef COMMON_QUANTILE_H
#define COMMON_QUANTILE_H

#include <stddef.h>

/* Sorts the values in place. */
double median_of(double *values, size_t count);
/* Interpolates between the two nearest values. */
double quantile_of_sorted(const double *sorted, size_t count, double fraction);

#endif
