/* The plug-ins of a release, and copies of its built-in policies, still run. */
#include <limits.h>
#include <stdio.h>

#include "tests/released/frozen.h"
#include "tests/support/plugin_files.h"
#include "tests/support/results_files.h"

/* The run had one result, which was checked. The caller releases that. */
static json_t *verified_result(const struct command_output *output) {
    json_t *document = command_json(output, 0), *result = NULL;
    const char *verified = "";
    cr_assert(json_unpack(document, "{s[O!]}", "results", &result) == 0, "%s: %s", output->line, output->out);
    cr_expect(json_unpack(result, "{ss}", "verified", &verified) == 0 && strcmp(verified, "passed") == 0, "%s: %s",
              output->line, output->out);
    json_decref(document);
    return result;
}

/* ---- Workloads ---- */

ParameterizedTestParameters(released, workloads_pass_their_checks) {
    return frozen_files("examples/first.cu", "@(examples|plugins)/+([!/]).cu");
}

ParameterizedTest(const size_t *index, released, workloads_pass_their_checks) {
    const swg_source *file = &released_sources[*index];
    frozen_unpack(file->name);
    const struct command_output output = command_run("run --plugin %s --json", frozen_path(file));
    json_decref(verified_result(&output));
}

/* ---- Policies ---- */

/* Mixed, narrow, and one wide. */
static const char *const widths[] = {"outer=1 inner=64", "outer=1 inner=4", "outer=64 inner=64"};

/* With no --policy, `run` takes the plugged-in one. */
static void run_features(const char *policy, size_t programs) {
    for (size_t i = 0; i < programs; i++) {
        const struct command_output output =
            command_run("run --plugin plugins/features.cu %s --plugin %s --json", widths[i], policy);
        json_decref(verified_result(&output));
    }
}

ParameterizedTestParameters(released, policies_run_as_copies) {
    return frozen_files("policies/steal.cuh", "@(policies|examples)/+([!/]).cuh");
}

/* An #include looks beside its file first. So "schedulers/steal.cuh" is the release's own in the folder `then`, and
 * this version's in the folder `now`. */
ParameterizedTest(const size_t *index, released, policies_run_as_copies) {
    const swg_source *file = &released_sources[*index];
    frozen_unpack(file->name);
    char then[PATH_MAX], now[PATH_MAX];
    snprintf(then, sizeof then, "then/my_%s", strrchr(file->name, '/') + 1);
    snprintf(now, sizeof now, "now/my_%s", strrchr(file->name, '/') + 1);
    plugin_files_write(then, file->text);
    plugin_files_write(now, file->text);
    cr_assert(rename("policies", "then/schedulers") == 0);

    run_features(then, harness_exhaustive() ? COUNT_OF(widths) : 1);
    if (!harness_exhaustive())
        return;
    if (strstr(file->text, "#include \"schedulers/"))
        run_features(now, 1);
    const struct command_output output = command_run("check %s --timeout 60", then);
    cr_expect(output.status == 0 && strstr(output.out, "passed"), "%s: %s%s", file->name, output.out, output.err);
}

Test(released, a_static_put_may_call_that_of_steal) {
    frozen_unpack("tests/released/0.1.0/");
    plugin_files_write("mine.cuh", "#include \"schedulers/steal.cuh\"\nusing namespace swg;\nstruct Mine : Steal {\n"
                                   "static SWG_DEVICE void put(Worker &w, u32 q, u32 n) { Steal::put(w, q, n); } };\n"
                                   "SWG_POLICY(Mine);\n");
    run_features("mine.cuh", 1);
}

/* ---- Names that a later release may give to a built-in ---- */

/* How many of the workloads or policies have the name, and the summary unless that is NULL. */
static size_t count_listed(const char *plugin, const char *kind, const char *name, const char *summary) {
    const struct command_output output = command_run("list %s --json >list.json", plugin);
    json_t *list = json_load_file("list.json", 0, NULL), *entry = NULL;
    cr_assert(output.status == 0 && list, "%s: %s", output.line, output.err);
    size_t count = 0, i = 0;
    json_array_foreach(json_object_get(list, kind), i, entry) {
        count += strcmp(json_string_value(json_object_get(entry, "name")), name) == 0 &&
                 (!summary || strstr(json_string_value(json_object_get(entry, "summary")), summary));
    }
    json_decref(list);
    return count;
}

static size_t count_parts(const char *text, const char *part) {
    size_t count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

static void expect_shadowing(const char *errors, const char *plugin, const char *kind, const char *name) {
    char warning[64];
    snprintf(warning, sizeof warning, "'%s' shadows", name);
    cr_expect(count_parts(errors, warning) == count_listed("", kind, name, NULL), "%s", errors);
    cr_expect(count_listed(plugin, kind, name, NULL) == 1 && count_listed(plugin, kind, name, "plug-in's") == 1,
              "the plug-in is not the one %s in the list", name);
}

/* This holds whether or not there are such built-ins. */
Test(released, plugins_keep_the_names_bfs_and_window) {
    const char *bfs = "--plugin plugins/bfs.cu", *window = "--plugin plugins/window.cuh";
    frozen_unpack("tests/released/0.1.0/");
    const struct command_output output =
        command_run("run bfs side=5 %s %s --policy window window.plug_in_batches=1 --json", bfs, window);
    json_t *result = verified_result(&output);
    cr_expect(json_integer_value(json_object_get(json_object_get(result, "answer"), "plug_in_hops")) == 100);
    cr_expect(json_integer_value(json_object_get(json_object_get(result, "tunables"), "plug_in_batches")) == 1);
    json_decref(result);
    expect_shadowing(output.err, bfs, "workloads", "bfs");
    expect_shadowing(output.err, window, "policies", "window");
}
