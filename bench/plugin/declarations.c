#include "bench/plugin/declarations.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "common/os/files.h"

enum { MAX_FILE_MEGABYTES = 16 };

static bool starts_with(const char *text, const char *start) { return strncmp(text, start, strlen(start)) == 0; }
static bool is_in_word(char character) { return isalnum((unsigned char)character) || character == '_'; }

/* ---- Tokens. Each function returns the end of the one that starts at `at`. ---- */

static const char *end_of_line(const char *at) {
    for (;;) {
        at += strcspn(at, "\r\n");
        if (*at == '\0' || at[-1] != '\\')
            return at;
        at += starts_with(at, "\r\n") ? 2 : 1;
    }
}

/* Blanks and comments; none at all ends at `at`. */
static const char *end_of_blanks(const char *at) {
    for (;;) {
        if (isspace((unsigned char)*at)) {
            at++;
        } else if (starts_with(at, "//")) {
            at = end_of_line(at);
        } else if (starts_with(at, "/*")) {
            const char *end = strstr(at + 2, "*/");
            at = end ? end + 2 : at + strlen(at);
        } else {
            return at;
        }
    }
}

static const char *end_of_literal(const char *at) {
    const char quote = *at++;
    while (*at != '\0' && *at != quote && *at != '\n')
        at += at[0] == '\\' && at[1] != '\0' ? 2 : 1;
    return *at == quote ? at + 1 : at;
}

static const char *end_of_raw_string(const char *at) {
    const char *delimiter = at + strlen("R\"");
    const size_t length = strcspn(delimiter, "(");
    for (const char *end = strchr(delimiter, ')'); end; end = strchr(end + 1, ')'))
        if (strncmp(end + 1, delimiter, length) == 0 && end[1 + length] == '"')
            return end + length + 2;
    return at + strlen(at);
}

static const char *end_of_token(const char *at) {
    if (starts_with(at, "R\""))
        return end_of_raw_string(at);
    if (*at == '"' || *at == '\'')
        return end_of_literal(at);
    if (!is_in_word(*at))
        return at + 1;
    const bool is_number = isdigit((unsigned char)*at);
    while (is_in_word(*at) || (is_number && *at == '\''))
        at++;
    return at;
}

/* By tokens, since a comment may start on the line and go on past it. */
static const char *end_of_directive(const char *at) {
    const char *end = end_of_line(at);
    while (at < end)
        at = end_of_blanks(end_of_token(at));
    return at;
}

/* Of a list in brackets, or of one of its arguments: the comma or bracket that ends it; NULL if the text ends first. */
static const char *end_of_arguments(const char *at, bool only_one) {
    for (int depth = 0; *(at = end_of_blanks(at)) != '\0'; at = end_of_token(at)) {
        if (depth == 0 && (*at == ')' || (only_one && *at == ',')))
            return at;
        depth += (*at == '(') - (*at == ')');
    }
    return NULL;
}

/* ---- Declarations ---- */

/* Each copies to *room and moves it on. */
static const char *keep(char **room, const char *text, size_t length) {
    char *copy = memcpy(*room, text, length);
    copy[length] = '\0';
    *room += length + 1;
    return copy;
}

static void keep_string_contents(char **room, const char *at, const char *end) {
    for (at++; at < end - 1; at++) {
        if (at[0] == '\\' && (at[1] == '"' || at[1] == '\\'))
            at++;
        *(*room)++ = *at;
    }
}

static struct argument keep_argument(char **room, const char *at, const char *end) {
    at = end_of_blanks(at);
    const char *key = NULL;
    const char *equals = is_in_word(*at) ? end_of_blanks(end_of_token(at)) : "";
    if (equals[0] == '=' && equals[1] != '=') {
        key = keep(room, at, (size_t)(end_of_token(at) - at));
        at = end_of_blanks(equals + 1);
    }
    const struct argument argument = {key, *room, *at == '"'};
    while (at < end) {
        const char *after = end_of_token(at);
        if (argument.is_string && *at == '"')
            keep_string_contents(room, at, after);
        else
            *room = mempcpy(*room, at, (size_t)(after - at));
        at = end_of_blanks(after);
        if (at != after && at < end && !argument.is_string)
            *(*room)++ = ' ';
    }
    *(*room)++ = '\0';
    return argument;
}

/* `open` is the bracket after the macro's name. */
static bool add_call(struct declaration **link, const char *path, int line, const char *macro, const char *open,
                     struct problem *problem) {
    const int length = (int)(end_of_token(macro) - macro);
    const char *close = end_of_arguments(open + 1, false);
    if (!close)
        return refuse(problem, "%s:%d: %.*s has no closing bracket", path, line, length, macro);
    struct declaration *call = calloc(1, sizeof *call + strlen(path) + (size_t)(close - macro) + 2);
    if (!call)
        return out_of_memory(problem);
    *link = call;
    char *room = call->storage;
    call->path = keep(&room, path, strlen(path));
    call->line = line;
    call->macro = keep(&room, macro, (size_t)length);
    for (const char *at = end_of_blanks(open + 1) == close ? close : open; at != close;) {
        if (call->argument_count == MAX_ARGUMENTS)
            return refuse(problem, "%s:%d: %s has too many arguments", path, line, call->macro);
        const char *end = end_of_arguments(at + 1, true);
        call->arguments[call->argument_count++] = keep_argument(&room, at + 1, end);
        at = end;
    }
    return true;
}

bool declarations_scan(const char *path, const char *text, struct declaration **list, struct problem *problem) {
    *list = NULL;
    int line = 1;
    const char *counted = text;
    for (const char *at = end_of_blanks(text); *at != '\0';) {
        const char *next = end_of_blanks(*at == '#' ? end_of_directive(at) : end_of_token(at));
        if (starts_with(at, "SWG_") && *next == '(') {
            for (; counted < at; counted++)
                line += counted[0] == '\n' || (counted[0] == '\r' && counted[1] != '\n');
            if (!add_call(list, path, line, at, next, problem))
                return false;
            list = &(*list)->next;
        }
        at = next;
    }
    return true;
}

bool declarations_read(const char *path, struct declaration **list, struct problem *problem) {
    *list = NULL;
    struct stat facts = {0};
    if (stat(path, &facts) == 0 && !S_ISREG(facts.st_mode))
        return refuse(problem, "cannot read %s: it is not a regular file", path);
    if (facts.st_size > MAX_FILE_MEGABYTES << 20)
        return refuse(problem, "%s is too large: a source may take %d MB", path, MAX_FILE_MEGABYTES);
    void *text = NULL;
    size_t bytes = 0;
    if (!swg_file_read(path, &text, &bytes))
        return refuse(problem, "cannot read %s: %s", path, strerror(errno));
    const bool scanned = strlen(text) == bytes ? declarations_scan(path, text, list, problem)
                                               : refuse(problem, "cannot read %s: it is not ASCII or UTF-8 text", path);
    free(text);
    return scanned;
}

void declarations_free(struct declaration *list) {
    while (list) {
        struct declaration *next = list->next;
        free(list);
        list = next;
    }
}

const struct declaration *declarations_find(const struct declaration *list, const char *macro) {
    while (list && strcmp(list->macro, macro) != 0)
        list = list->next;
    return list;
}

bool declaration_blame(const struct declaration *declaration, struct problem *problem) {
    const struct problem cause = *problem;
    return refuse(problem, "%s:%d: %s", declaration->path, declaration->line, cause.text);
}
