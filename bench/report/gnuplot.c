#include "bench/report/gnuplot.h"

#include <errno.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* Files, unlike pipes, cannot fill up and leave both processes waiting. */
FILE *gnuplot_file(struct problem *problem) {
    const int descriptor = memfd_create("swingle-plot", MFD_CLOEXEC);
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "w+");
    if (!file)
        refuse(problem, "cannot make a file for gnuplot: %s", strerror(errno));
    if (!file && descriptor >= 0)
        (void)close(descriptor);
    return file;
}

static char *text_of(FILE *file, struct pool *pool) {
    const off_t size = lseek(fileno(file), 0, SEEK_END);
    char *text = pool_array(pool, size > 0 ? (size_t)size + 1 : 1, 1);
    if (size > 0 && pread(fileno(file), text, (size_t)size, 0) != size)
        *text = '\0';
    return text;
}

static const char *on_one_line(char *text) {
    for (char *end = text; (end = strchr(end, '\n'));)
        *end = ' ';
    return text;
}

/* Returns an errno. */
static int spawn_and_wait(FILE *script, FILE *output, FILE *errors, int *status) {
    if (fflush(script) != 0 || fseek(script, 0, SEEK_SET) != 0)
        return errno;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, fileno(script), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(output), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(errors), STDERR_FILENO);
    /* Without the user's ~/.gnuplot, a report looks the same everywhere. */
    char *const argv[] = {"gnuplot", "--default-settings", NULL};
    pid_t child = 0;
    const int error = posix_spawnp(&child, argv[0], &actions, NULL, argv, environ);
    posix_spawn_file_actions_destroy(&actions);
    while (!error && waitpid(child, status, 0) < 0 && errno == EINTR)
        continue;
    return error;
}

static const char *run(FILE *script, FILE *output, FILE *errors, struct pool *pool, struct problem *problem) {
    int status = 0;
    const int error = spawn_and_wait(script, output, errors, &status);
    const char *svg = strstr(text_of(output, pool), "<svg");
    if (error == ENOENT)
        refuse(problem, "report draws its plots with gnuplot, which is not on the PATH; on Debian and Ubuntu, "
                        "apt-get install gnuplot-nox");
    else if (error)
        refuse(problem, "cannot start gnuplot: %s", strerror(error));
    else if (status != 0 || !svg || !strstr(svg, "</svg>"))
        refuse(problem, "gnuplot drew no plot (report needs version 5 or later): %s",
               on_one_line(text_of(errors, pool)));
    else
        return svg;
    return NULL;
}

const char *gnuplot_run(FILE *script, struct pool *pool, struct problem *problem) {
    FILE *output = gnuplot_file(problem);
    FILE *errors = output ? gnuplot_file(problem) : NULL;
    const char *svg = errors ? run(script, output, errors, pool, problem) : NULL;
    if (output)
        (void)fclose(output);
    if (errors)
        (void)fclose(errors);
    return svg;
}
