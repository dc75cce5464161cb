/* The host's stop flag. The kernel only tells 0 from the rest; the bits say why it was raised. They share the word so
 * that a cancel which races with a start is either wholly seen or wholly cleared. All is relaxed: it carries no data.
 */
#ifndef SWINGLE_RUNTIME_BACKEND_STOP_H
#define SWINGLE_RUNTIME_BACKEND_STOP_H

#include <stdbool.h>

#include "runtime/abi/launch.h"

enum swg_stop_cause { SWG_STOP_BY_CANCEL = 1, SWG_STOP_OTHERWISE = 2 };

static inline void swg_raise_stop(struct swg_host_flags *flags, enum swg_stop_cause cause) {
    __atomic_fetch_or(&flags->stop, (uint32_t)cause, __ATOMIC_RELAXED);
}

static inline bool swg_is_cancelled(const struct swg_host_flags *flags) {
    return (__atomic_load_n(&flags->stop, __ATOMIC_RELAXED) & SWG_STOP_BY_CANCEL) != 0;
}

#endif
