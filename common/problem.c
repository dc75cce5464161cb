#include "common/problem.h"

#include <search.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool refuse(struct problem *problem, const char *format, ...) {
    problem->status = SWG_ERROR_INVALID;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(problem->text, sizeof problem->text, format, arguments);
    va_end(arguments);
    return false;
}

bool problem_append(struct problem *problem, const char *format, ...) {
    size_t used = strlen(problem->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(problem->text + used, sizeof problem->text - used, format, arguments);
    va_end(arguments);
    return false;
}

bool out_of_memory(struct problem *problem) {
    *problem = (struct problem){.status = SWG_ERROR_MEMORY, .text = "out of host memory"};
    return false;
}

bool succeeded(swg_status status, struct problem *problem) {
    if (status == SWG_OK)
        return true;
    problem->status = status;
    snprintf(problem->text, sizeof problem->text, "%s", swg_last_error());
    return false;
}

static int text_order(const void *left, const void *right) { return strcmp(left, right); }

void warn_user(const char *format, ...) {
    static void *given; /* a tree of texts */
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0)
        return;
    if (tfind(text, &given, text_order)) {
        free(text);
        return;
    }
    fprintf(stderr, "swingle: warning: %s\n", text);
    if (!tsearch(text, &given, text_order))
        free(text);
}
