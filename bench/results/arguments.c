#include "bench/results/arguments.h"

enum { KEY_WORD = 1, KEY_NO_VALUE = ':' };

struct arguments arguments_open(int argc, char *const *argv, const char *short_options,
                                const struct option *long_options, struct pool *pool) {
    optind = 0; /* makes getopt start afresh */
    /* "-" hands over the paths in their order, and ":" leaves the messages to us. */
    return (struct arguments){.argc = argc,
                              .argv = argv,
                              .short_options = pool_format(pool, "-:%s", short_options),
                              .long_options = long_options,
                              .paths = pool_array(pool, (size_t)argc, sizeof(const char *))};
}

int arguments_next(struct arguments *arguments, struct problem *problem) {
    for (;;) {
        const char *word = arguments->argv[optind ? optind : 1];
        const int key =
            getopt_long(arguments->argc, arguments->argv, arguments->short_options, arguments->long_options, NULL);
        switch (key) {
        case KEY_WORD:
            arguments->paths[arguments->path_count++] = optarg;
            break;
        case KEY_NO_VALUE:
            refuse(problem, "%s needs a value", word);
            return ARGUMENTS_REFUSED;
        case ARGUMENTS_REFUSED:
            refuse(problem, "unknown option '%s'; see `swingle %s --help`", word, arguments->argv[0]);
            return key;
        case ARGUMENTS_END:
            while (optind < arguments->argc) /* after "--" */
                arguments->paths[arguments->path_count++] = arguments->argv[optind++];
            return key;
        default:
            return key;
        }
    }
}
