#include "runtime/compile/unit.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/directive.h"
#include "runtime/abi/layout.h"
#include "runtime/base/error.h"
#include "runtime/base/text.h"
#include "runtime/compile/unit_files.h"
#include "runtime/profile/activity.h"
#include "runtime/program/waves.h"

static bool consists_of(const char *text, const char *characters) {
    return text != NULL && text[0] != '\0' && text[strspn(text, characters)] == '\0';
}

static bool is_ours(const char *macro) { return strncmp(macro, "SWG_", strlen("SWG_")) == 0; }

static swg_status write_defines(FILE *out, const swg_program_config *config, bool ours) {
    for (size_t i = 0; i < config->define_count; i++) {
        const char *define = config->defines[i] ? config->defines[i] : "";
        const size_t name = strspn(define, SWG_NAME_CHARACTERS);
        if (name == 0 || (define[name] != '\0' && define[name] != '=') || strpbrk(define, "\r\n"))
            return swg_fail(SWG_ERROR_INVALID, "define '%s' is not NAME or NAME=VALUE on one line", define);
        if (is_ours(define) == ours)
            (void)fprintf(out, "#define %.*s %s\n", (int)name, define, define[name] == '=' ? define + name + 1 : "1");
    }
    return SWG_OK;
}

static void undefine(FILE *out, const char *macro) {
    if (!is_ours(macro) && isalpha((unsigned char)macro[0]))
        (void)fprintf(out, "#undef %.*s\n", (int)strspn(macro, SWG_NAME_CHARACTERS), macro);
}

/* It must stay defined, since a policy and a procedure may share a header. */
static bool is_include_guard(const char *tested, const char *macro) {
    const size_t length = strspn(macro, SWG_NAME_CHARACTERS);
    const char after = macro[length + strspn(macro + length, " \t")];
    return tested != NULL && strncmp(tested, macro, length) == 0 && (after == '\n' || after == '\r');
}

/* The caller's macros end here, so that a WIDTH or a NONE cannot break the headers that follow. */
static void end_callers_macros(FILE *out, const swg_program_config *config, const struct swg_unit *unit) {
    for (size_t i = 0; i < config->define_count; i++)
        undefine(out, config->defines[i]);
    for (const swg_source *file = unit->files; file < unit->files + unit->file_count; file++) {
        if (swg_is_built_in_file(file->name))
            continue;
        const char *first_tested = swg_find_directive(file->text, "ifndef");
        for (const char *macro = file->text; (macro = swg_find_directive(macro, "define")) != NULL;)
            if (!is_include_guard(first_tested, macro))
                undefine(out, macro);
    }
}

static void include_sources(FILE *out, const swg_program_config *config, const struct swg_unit *unit) {
    for (size_t i = 0; i < config->source_count; i++) {
        const char *suffix = strrchr(config->sources[i].name, '.');
        if (suffix != NULL && strcasecmp(suffix, ".cu") == 0 && unit->source_names[i] != unit->callers_policy)
            (void)fprintf(out, "#include \"%s\"\n", unit->source_names[i]);
    }
}

/* Through aliases, since a name may mention a macro. */
static swg_status name_procedures(FILE *out, const swg_program_config *config) {
    for (size_t i = 0; i < config->procedure_count; i++) {
        const char *name = config->procedures[i];
        if (!consists_of(name, SWG_NAME_CHARACTERS ":<>, "))
            return swg_fail(SWG_ERROR_INVALID, "procedure '%s' is not the name of a struct", name ? name : "(NULL)");
        for (size_t earlier = 0; earlier < i; earlier++)
            if (strcmp(config->procedures[earlier], name) == 0)
                return swg_fail(SWG_ERROR_INVALID, "procedure %s is listed twice", name);
        (void)fprintf(out, "using swg_procedure_%zu = %s;\n", i, name);
    }
    return SWG_OK;
}

static void list_procedures(FILE *out, const swg_program_config *config) {
    for (size_t i = 0; i < config->procedure_count; i++)
        (void)fprintf(out, "SWG_CHECK_LIMITS(swg_procedure_%zu, \"%s\");\n", i, config->procedures[i]);
    (void)fputs("#define SWG_PROCEDURES", out);
    for (size_t i = 0; i < config->procedure_count; i++)
        (void)fprintf(out, "%s swg_procedure_%zu", i == 0 ? "" : ",", i);
    (void)fputs("\n", out);
}

static swg_status unknown_policy(const char *policy) {
    char choices[512] = "";
    size_t length = 0;
    for (size_t i = 0; swg_policy_name(i) != NULL && length < sizeof choices; i++)
        length += (size_t)snprintf(choices + length, sizeof choices - length, "%s, ", swg_policy_name(i));
    return swg_fail(SWG_ERROR_INVALID, "unknown policy '%s'; choose from %s" SWG_BASELINE_GRID ", " SWG_WAVE_BASELINES,
                    policy, choices);
}

static swg_status write_kernel(FILE *out, const char *policy, struct swg_unit *unit) {
    unit->scheduled = strcmp(policy, SWG_BASELINE_GRID) != 0;
    (void)fprintf(out, "#define SWG_SCHEDULED %s\n", unit->scheduled ? "true" : "false");
    if (!unit->scheduled) {
        (void)fputs("#include \"runtime/device/baselines/grid.cuh\"\n", out);
        return SWG_OK;
    }
    char path[128];
    (void)snprintf(path, sizeof path, "schedulers/%s.cuh", policy);
    if (swg_unit_find(unit, path) == NULL)
        return unknown_policy(policy);
    (void)fprintf(out, "#include \"%s\"\n#include \"runtime/device/worker/megakernel.cuh\"\n", path);
    return SWG_OK;
}

static swg_status write_callers_policy(FILE *out, const swg_program_config *config, struct swg_unit *unit) {
    unit->scheduled = true;
    (void)fprintf(out, "#define SWG_SCHEDULED true\n#include <swingle/policy.cuh>\n");
    SWG_TRY(write_defines(out, config, false));
    (void)fprintf(out, "#include \"%s\"\n", unit->callers_policy);
    end_callers_macros(out, config, unit);
    (void)fputs("#include \"runtime/device/worker/megakernel.cuh\"\n", out);
    return SWG_OK;
}

static swg_status write_unit(FILE *out, const swg_program_config *config, struct swg_unit *unit) {
    SWG_TRY(write_defines(out, config, true));
    (void)fputs("#include \"runtime/device/contract/limits.cuh\"\n", out);
    SWG_TRY(write_defines(out, config, false));
    include_sources(out, config, unit);
    SWG_TRY(name_procedures(out, config));
    end_callers_macros(out, config, unit);
    list_procedures(out, config);
    if (config->service_capacity != 0)
        (void)fputs("#define SWG_SERVICE\n", out);
    if (config->free_multiprocessors != 0)
        (void)fputs("#define SWG_BLOCK_PER_MULTIPROCESSOR\n", out);
    (void)fputs(swg_activity_defines(config), out);
    if (unit->callers_policy != NULL)
        return write_callers_policy(out, config, unit);
    unit->wave_driver = swg_wave_driver_named(config->policy);
    if (unit->wave_driver != SWG_NO_WAVES)
        return swg_waves_write_kernels(out, config->procedure_count, unit);
    return write_kernel(out, config->policy ? config->policy : "steal", unit);
}

swg_status swg_unit_compose(const swg_program_config *config, struct swg_unit *unit) {
    *unit = (struct swg_unit){0};
    if (config->procedure_count < 1 || config->procedure_count > SWG_MAX_PROCEDURES)
        return swg_fail(SWG_ERROR_INVALID, "a program has 1 to %d procedures, not %zu", SWG_MAX_PROCEDURES,
                        config->procedure_count);
    SWG_REQUIRE(config->procedures);
    SWG_REQUIRE(config->sources);
    if (config->define_count > 0)
        SWG_REQUIRE(config->defines);
    SWG_TRY(swg_activity_check(config));
    SWG_TRY(swg_unit_gather_files(config, unit));

    struct swg_text text;
    SWG_TRY(swg_text_open(&text));
    return swg_text_close(&text, write_unit(text.out, config, unit), &unit->text);
}

void swg_unit_release(struct swg_unit *unit) {
    free(unit->text);
    free(unit->files);
    free(unit->source_names);
    swg_disk_sources_release(unit->from_disk);
    *unit = (struct swg_unit){0};
}
