/* Words for a command line that the user may type back in. */
#ifndef BENCH_CLI_SHELL_WORD_H
#define BENCH_CLI_SHELL_WORD_H

#include <stdio.h>
#include <string.h>

/* In quotes, unless a shell would take it as it is. */
static inline void shell_word_print(FILE *stream, const char *word) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,/:%@";
    const char *quote = *word && !word[strspn(word, plain)] ? "" : "'";
    fputs(quote, stream);
    for (; *word; word++) {
        if (*word == '\'')
            fputs("'\\'", stream);
        fputc(*word, stream);
    }
    fputs(quote, stream);
}

#endif
