#include "bench/measure.h"

#include "bench/heat.h"

void measure(const struct measurement *measurement, struct result *result) {
    heat_run(&(struct trial){.setting = *measurement, .result = result}, 1);
}
