/* The swingle command. */
#include <string.h>

#include "bench/cli/help.h"
#include "bench/commands/check.h"
#include "bench/commands/list.h"
#include "bench/commands/runner.h"
#include "bench/output/output.h"
#include "bench/plugin/load.h"
#include "bench/report/report.h"
#include "bench/results/compare.h"
#include "bench/results/text.h"

static enum exit_status dispatch(struct options *options, struct policies *policies, struct problem *problem) {
    if (options->help) {
        help_print(stdout, options->command);
        return EXIT_OK;
    }
    if (options->version) {
        printf("swingle %s\n", swg_version());
        return EXIT_OK;
    }
    if (!plugins_load(options, policies, problem))
        return EXIT_USAGE;
    switch (options->command) {
    case COMMAND_RUN:
    case COMMAND_BENCH:
        return runner_main(options, policies, problem);
    case COMMAND_LIST:
        return list_main(options, policies, problem) ? EXIT_OK : EXIT_USAGE;
    case COMMAND_CHECK:
        return check_main(options, policies, problem);
    default:
        help_print(stderr, COMMAND_NONE);
        return EXIT_USAGE;
    }
}

static bool is_results_command(const char *word) { return strcmp(word, "compare") == 0 || strcmp(word, "report") == 0; }

/* The commands that work on workloads, and share their options. */
static enum exit_status workload_main(int argc, char *const *argv, struct problem *problem) {
    struct options options;
    struct policies policies = {0};
    enum exit_status status = EXIT_USAGE;
    if (options_parse(argc, argv, &options, problem) && policies_add_built_in(&policies, problem))
        status = dispatch(&options, &policies, problem);
    policies_close(&policies);
    for (int i = 1; i < argc && problem->status != SWG_OK && options.command == COMMAND_NONE; i++)
        if (is_results_command(argv[i]))
            refuse(problem, "%s has options of its own, which go after it; see `swingle %s --help`", argv[i], argv[i]);
    return status;
}

/* The commands that work on results files. `argv` starts with the command's name. */
static enum exit_status results_main(int argc, char *const *argv, struct problem *problem) {
    struct pool pool;
    pool_open(&pool);
    const enum exit_status status =
        (strcmp(argv[0], "compare") == 0 ? compare_main : report_main)(argc, argv, &pool, problem);
    if (problem->status != SWG_OK)
        refuse(problem, "%s", printable(&pool, problem->text));
    pool_close(&pool);
    return status;
}

int main(int argc, char **argv) {
    struct problem problem = {0};
    const bool on_results = argc > 1 && is_results_command(argv[1]);
    enum exit_status status =
        on_results ? results_main(argc - 1, argv + 1, &problem) : workload_main(argc, argv, &problem);
    if (problem.status != SWG_OK)
        fprintf(stderr, "swingle: %s\n", problem.text);
    if (!output_flush() && status == EXIT_OK)
        status = EXIT_FAILED;
    return (int)status;
}
