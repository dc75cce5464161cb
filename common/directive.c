#include "common/directive.h"

#include <string.h>

static const char *skip_blanks(const char *text) { return text + strspn(text, " \t"); }

const char *swg_find_directive(const char *line, const char *keyword) {
    const size_t length = strlen(keyword);
    for (; *line != '\0'; line += strcspn(line, "\r\n"), line += strspn(line, "\r\n")) {
        const char *mark = skip_blanks(line);
        if (*mark != '#')
            continue;
        const char *word = skip_blanks(mark + 1);
        if (strspn(word, SWG_NAME_CHARACTERS) == length && strncmp(word, keyword, length) == 0)
            return skip_blanks(word + length);
    }
    return NULL;
}

void swg_write_line_directive(FILE *out, const char *path, int line) {
    (void)fprintf(out, "#line %d \"", line);
    for (; *path != '\0'; path++) {
        if (*path == '"' || *path == '\\')
            (void)fputc('\\', out);
        (void)fputc((unsigned char)*path < ' ' ? '?' : *path, out);
    }
    (void)fputs("\"\n", out);
}
