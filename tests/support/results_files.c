#include "tests/support/results_files.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

void results_files_write(const char *path, const char *header, const char *results) {
    char *text = NULL;
    cr_assert(asprintf(&text, "{'schema': 1, %s, 'results': [%s]}\n", header, results) > 0);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    scratch_write(path, text, strlen(text));
    free(text);
}

char *results_files_text(const char *path) {
    FILE *file = fopen(path, "rb");
    cr_assert(file, "no file %s", path);
    char *text = NULL;
    size_t capacity = 0;
    const bool empty = getdelim(&text, &capacity, '\0', file) < 0;
    fclose(file);
    if (!empty)
        return text;
    free(text);
    return strdup("");
}

static void keep_text(const char *path, char *kept, size_t capacity) {
    char *text = results_files_text(path);
    snprintf(kept, capacity, "%s", text);
    free(text);
}

struct command_output results_files_run(int status, const char *arguments) {
    struct command_output output = {0};
    snprintf(output.line, sizeof output.line, "%s", arguments);
    char script[2 * COMMAND_LINE_BYTES];
    snprintf(script, sizeof script,
             "tests=$(command -p readlink /proc/%d/exe); \"${tests%%/*}/swingle\" %s >.out 2>.err", (int)getpid(),
             arguments);
    const int ending = system(script);
    output.status = WEXITSTATUS(ending);
    keep_text(".out", output.out, sizeof output.out);
    keep_text(".err", output.err, sizeof output.err);
    cr_assert(output.status == status, "%s: exit %d: %s%s", arguments, output.status, output.err, output.out);
    return output;
}

void results_files_expect(const char *text, const char *part, bool present) {
    cr_expect((strstr(text, part) != NULL) == present, "%s'%s' in: %.2000s", present ? "no " : "", part, text);
}
