#include "runtime/base/error.h"

#include <stdarg.h>
#include <stdio.h>

/* Room for a screenful of compiler messages; the first ones matter. */
static _Thread_local char last_error[8192];

void swg_set_error(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(last_error, sizeof last_error, format, arguments);
    va_end(arguments);
}

const char *swg_last_error(void) { return last_error; }
