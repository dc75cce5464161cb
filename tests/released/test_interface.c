/* Every command, flag, JSON field and CSV column of a release is still there. README.md has the files' formats. */
#include <stdio.h>
#include <stdlib.h>

#include "tests/released/frozen.h"
#include "tests/support/results_files.h"

/* ---- Flags ---- */

static bool shows_flag(const char *help, const char *flag) {
    for (const char *at = help; (at = strstr(at, flag)); at++)
        if (at > help && strchr(" [", at[-1]) && strchr(" ,]\n", at[strlen(flag)]))
            return true;
    return false;
}

/* With --help, the command reads its flags and does nothing else. */
static void check_flag(const char *line) {
    char command[32] = "", flag[32] = "", value[32] = "", arguments[128];
    cr_assert(sscanf(line, "%31s %31s %31s", command, flag, value) >= 2, "%s", line);
    snprintf(arguments, sizeof arguments, "%s --help %s %s", command, flag, value);
    const struct command_output help = results_files_run(0, arguments);
    if (strcmp(flag, "--help") != 0 && strcmp(flag, "-h") != 0)
        cr_expect(shows_flag(help.out, flag), "the help of %s lacks %s", command, flag);
    if (value[0]) {
        snprintf(arguments, sizeof arguments, "%s --help %s", command, flag);
        results_files_run(2, arguments);
    }
}

ParameterizedTestParameters(released, flags_keep_their_values) { return frozen_files("flags.txt", "flags.txt"); }

ParameterizedTest(const size_t *index, released, flags_keep_their_values) {
    char *text = strdup(released_sources[*index].text);
    for (char *rest = text, *line; (line = strsep(&rest, "\n")) && *line;)
        check_flag(line);
    free(text);
}

/* ---- JSON and CSV ---- */

static const char *type_name(const json_t *value) {
    static const char *const names[] = {
        [JSON_OBJECT] = "object", [JSON_ARRAY] = "array",  [JSON_STRING] = "string", [JSON_INTEGER] = "integer",
        [JSON_REAL] = "real",     [JSON_TRUE] = "boolean", [JSON_FALSE] = "boolean", [JSON_NULL] = "null"};
    return names[json_typeof(value)];
}

static bool has_name(const json_t *element, const char *name, size_t length) {
    const char *own = json_string_value(json_is_object(element) ? json_object_get(element, "name") : element);
    return own && strlen(own) == length && strncmp(own, name, length) == 0;
}

/* `field` is the rest of a path, and then its types. */
static bool has_field(const json_t *value, const char *field) { // NOLINT(misc-no-recursion)
    if (value == NULL || *field == ' ')
        return value && strstr(field, type_name(value));
    const char *name = field + 1;
    const size_t length = strcspn(name, *field == '[' ? "]" : ".[ ");
    if (*field == '.')
        return has_field(json_object_getn(value, name, length), name + length);
    for (size_t i = 0; i < json_array_size(value); i++) {
        const json_t *element = json_array_get(value, i);
        if ((length == 0 || has_name(element, name, length)) && has_field(element, name + length + 1))
            return true;
    }
    return false;
}

/* Others may stand between them. */
static bool has_columns(const char *csv, const char *columns) {
    for (bool more = true; more && *columns; csv++) {
        const size_t length = strcspn(csv, ",\n");
        if (length == strcspn(columns, ",") && strncmp(csv, columns, length) == 0)
            columns += length + (columns[length] == ',');
        csv += length;
        more = *csv == ',';
    }
    return *columns == '\0';
}

/* The caller frees what it printed, or wrote to the file after "=>". */
static char *output_of(char *arguments) {
    char *arrow = strstr(arguments, " => ");
    if (arrow)
        *arrow = '\0';
    results_files_run(0, arguments);
    return results_files_text(arrow ? arrow + strlen(" => ") : ".out");
}

ParameterizedTestParameters(released, outputs_keep_their_fields) {
    return frozen_files("outputs/!(slow/*)", "outputs/*");
}

ParameterizedTest(const size_t *index, released, outputs_keep_their_fields) {
    const swg_source *golden = &released_sources[*index];
    frozen_unpack(golden->name);
    cr_assert(setenv("PMI_RANK", "0", 1) == 0 && setenv("PMI_SIZE", "1", 1) == 0); /* for --shard */

    char *text = strdup(golden->text), *arguments = NULL, *output = NULL;
    json_t *document = NULL;
    for (char *rest = text, *line; (line = strsep(&rest, "\n")) && *line;) {
        if (*line == '$') {
            free(output);
            json_decref(document);
            arguments = line + strlen("$ ");
            output = output_of(arguments);
            document = json_loads(output, JSON_REJECT_DUPLICATES, NULL);
        } else {
            cr_expect(output && (*line == '.' ? has_field(document, line) : has_columns(output, line)),
                      "%s: `swingle %s` lacks %s", golden->name, arguments, line);
        }
    }
    json_decref(document);
    free(output);
    free(text);
}
