#include "bench/cli/progress.h"

#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

struct progress progress_create(size_t case_count) {
    return (struct progress){.visible = isatty(STDERR_FILENO) == 1, .case_count = case_count};
}

void progress_clear(const struct progress *progress) {
    if (progress->visible)
        fputs("\r\033[K", stderr);
}

void progress_show(const struct progress *progress, const char *format, ...) {
    if (!progress->visible)
        return;
    progress_clear(progress);
    fprintf(stderr, "[%zu/%zu] ", progress->case_number, progress->case_count);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
}
