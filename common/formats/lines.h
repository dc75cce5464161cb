/* The lines of a text file, plain or gzip, whatever its line ends. */
#ifndef COMMON_FORMATS_LINES_H
#define COMMON_FORMATS_LINES_H

#include <stdio.h>

#include "common/problem.h"

struct line {
    const char *path;
    size_t number; /* from 1 */
    char *text;    /* without its line end or a byte-order mark; the handler may change it */
};

typedef bool line_handler(void *context, const struct line *line, struct problem *problem);

/* Hands over each line, until the handler returns false. Closes the source; a NULL one has failed already.
   Refuses what is not text as soon as it shows, so that an endless or huge wrong file costs nothing. */
bool lines_read(FILE *source, const char *path, line_handler *handle, void *context, struct problem *problem);

/* Refuses with the file and the line before the cause. */
__attribute__((format(printf, 3, 4))) bool refuse_line(struct problem *problem, const struct line *line,
                                                       const char *format, ...);

/* Skips spaces, tabs, and the invisible characters that come with text pasted from a web page. */
char *skip_blanks(char *text);

static inline bool starts_comment(char c) { return c == '#' || c == ';' || c == '!'; }
static inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
static inline char upper_case(char c) { return (char)(c >= 'a' && c <= 'z' ? c - 'a' + 'A' : c); }

#endif
