/* How the library reports an error: a status, and a text for swg_last_error. */
#ifndef SWINGLE_RUNTIME_BASE_ERROR_H
#define SWINGLE_RUNTIME_BASE_ERROR_H

#include <errno.h>
#include <stdbool.h>

#include <swingle/swingle.h>

__attribute__((format(printf, 1, 2))) void swg_set_error(const char *format, ...);

/* Sets the text and yields the status. */
#define swg_fail(status, ...) (swg_set_error(__VA_ARGS__), (swg_status)(status))
#define swg_out_of_memory() swg_fail(SWG_ERROR_MEMORY, "out of host memory")

/* For a failed call of the system: the status of an errno that is the machine's fault, or else `otherwise`. */
static inline swg_status swg_status_of(int cause, swg_status otherwise) {
    if (cause == ENOMEM)
        return SWG_ERROR_MEMORY;
    const bool has_no_room = cause == ENOSPC || cause == EDQUOT || cause == EFBIG;
    return has_no_room || cause == EMFILE || cause == ENFILE || cause == EIO ? SWG_ERROR_UNAVAILABLE : otherwise;
}

#define SWG_TRY(call)                                                                                                  \
    do {                                                                                                               \
        const swg_status try_status = (call);                                                                          \
        if (try_status != SWG_OK)                                                                                      \
            return try_status;                                                                                         \
    } while (0)

#define SWG_REQUIRE(pointer)                                                                                           \
    do {                                                                                                               \
        if ((pointer) == NULL)                                                                                         \
            return swg_fail(SWG_ERROR_INVALID, "%s: %s is NULL", __func__, #pointer);                                  \
    } while (0)

#endif
