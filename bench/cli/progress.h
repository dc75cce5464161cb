/* One line on standard error that says what is going on. It is shown on a terminal only. */
#ifndef BENCH_CLI_PROGRESS_H
#define BENCH_CLI_PROGRESS_H

#include <stdbool.h>
#include <stddef.h>

struct progress {
    bool visible;
    size_t case_number; /* from 1 */
    size_t case_count;
};

struct progress progress_create(size_t case_count);
__attribute__((format(printf, 2, 3))) void progress_show(const struct progress *progress, const char *format, ...);
/* Call before printing anything else. */
void progress_clear(const struct progress *progress);

#endif
