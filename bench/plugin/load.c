#include "bench/plugin/load.h"

#include <math.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "bench/plugin/plugin.h"

enum { LEAST_HOOK_SECONDS = 10 };

static struct plugin plugins[MAX_PLUGINS];

static void explain_crash(int signal_number) {
    static const char text[] = "swingle: crashed on a bad address or a division by zero. On the CPU back end a plug-in "
                               "runs in this process, so look there for an index past the end of a buffer, or a "
                               "stack overflow: see Debugging in docs/writing-procedures.md\n";
    (void)!write(STDERR_FILENO, text, sizeof text - 1);
    (void)raise(signal_number);
}

/* The process still dies of the signal, and a sanitiser keeps its own handler. */
static void explain_crashes(void) {
    static const int signals[] = {SIGSEGV, SIGBUS, SIGFPE};
    const struct sigaction action = {.sa_handler = explain_crash, .sa_flags = (int)(SA_RESETHAND | SA_ONSTACK)};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
        struct sigaction current;
        if (sigaction(signals[i], NULL, &current) == 0 && current.sa_handler == SIG_DFL)
            (void)sigaction(signals[i], &action, NULL);
    }
}

static bool load_workload(struct plugin *plugin, const char *path, const struct options *options,
                          struct problem *problem) {
    const char *suffix = strrchr(path, '.');
    if (!suffix || strcasecmp(suffix, ".cu") != 0)
        return refuse(problem, "%s: the name of a file with a SWG_WORKLOAD must end in .cu", path);
    if (!plugin_describe(plugin, problem) || !plugin_bind(plugin, problem))
        return false;
    explain_crashes();
    /* A limit that suits the timed run may be too short for a check on one thread. */
    if (options->measure.timeout_seconds > 0)
        plugin->hook_timeout_seconds = fmax(options->measure.timeout_seconds, LEAST_HOOK_SECONDS);
    return workload_add(&plugin->workload, problem) || declaration_blame(plugin->heading, problem);
}

static bool names_a_source(const char *word) {
    const char *suffix = strrchr(word, '.');
    return suffix && !strchr(word, '=') && (strcasecmp(suffix, ".cu") == 0 || strcasecmp(suffix, ".cuh") == 0);
}

static bool name_the_workload(struct options *options, struct problem *problem) {
    const char **words = options->words;
    if (words[0] && names_a_source(words[0]))
        return refuse(problem, "'%s' is no workload's name; to load that file, write --plugin %s", words[0], words[0]);
    if (!workload_added_at(0) || (words[0] && !strchr(words[0], '=')))
        return true;
    if (workload_added_at(1))
        return !words[0] || refuse(problem, "with several plug-ins, name a workload before '%s'", words[0]);
    if (words[MAX_WORDS - 1])
        return refuse(problem, "too many arguments");
    memmove(words + 1, words, (MAX_WORDS - 1) * sizeof *words);
    words[0] = workload_added_at(0)->name;
    return true;
}

bool plugins_load(struct options *options, struct policies *policies, struct problem *problem) {
    for (size_t i = 0; options->plugins[i]; i++) {
        const char *path = options->plugins[i];
        struct plugin *plugin = &plugins[i];
        if (!declarations_read(path, &plugin->declarations, problem))
            return false;
        if (declarations_find(plugin->declarations, "SWG_WORKLOAD")) {
            if (!load_workload(plugin, path, options, problem))
                return false;
        } else if (declarations_find(plugin->declarations, "SWG_POLICY")) {
            /* Checked alone, a policy joins no line-up, so it may have a built-in one's name. */
            const bool is_alone = options->command == COMMAND_CHECK && !options->plugins[1];
            if (!is_alone && !policies_add_file(policies, path, problem))
                return false;
        } else {
            return refuse(problem, "%s is no plug-in: it has neither a SWG_WORKLOAD(...) nor a SWG_POLICY(...)", path);
        }
    }
    return name_the_workload(options, problem);
}
