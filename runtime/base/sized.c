#include "runtime/base/sized.h"

#include <string.h>

#include "runtime/base/error.h"

static swg_status read_size(const void *callers, size_t *size) {
    enum { LARGEST = 4096 };
    memcpy(size, callers, sizeof *size);
    if (*size < sizeof *size || *size > LARGEST)
        return swg_fail(SWG_ERROR_INVALID, "a struct's `size` is %zu; set it to the sizeof the struct", *size);
    return SWG_OK;
}

swg_status swg_sized_read(void *ours, size_t our_size, const void *callers) {
    memset(ours, 0, our_size);
    if (callers == NULL)
        return SWG_OK;
    size_t size = 0;
    SWG_TRY(read_size(callers, &size));
    for (size_t i = our_size; i < size; i++)
        if (((const char *)callers)[i] != 0)
            return swg_fail(SWG_ERROR_INVALID, "a setting is in use that Swingle %s does not have", swg_version());
    memcpy(ours, callers, size < our_size ? size : our_size);
    return SWG_OK;
}

swg_status swg_sized_write(void *callers, const void *ours, size_t our_size) {
    size_t size = 0;
    SWG_TRY(read_size(callers, &size));
    memset(callers, 0, size);
    memcpy(callers, ours, size < our_size ? size : our_size);
    memcpy(callers, &size, sizeof size);
    return SWG_OK;
}
