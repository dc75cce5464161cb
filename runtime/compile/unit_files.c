#include "runtime/compile/unit_files.h"

#include <stdlib.h>
#include <string.h>

#include "common/directive.h"
#include "runtime/base/error.h"
#include "runtime/compile/embedded.h"

const char *swg_unit_find(const struct swg_unit *unit, const char *name) {
    for (size_t i = 0; i < unit->file_count; i++)
        if (strcmp(unit->files[i].name, name) == 0)
            return unit->files[i].text;
    return NULL;
}

static swg_source built_in_file(size_t index) {
    swg_source source = swg_embedded_sources[index];
    if (strncmp(source.name, "include/", strlen("include/")) == 0)
        source.name += strlen("include/");
    return source;
}

bool swg_is_built_in_file(const char *name) {
    for (size_t i = 0; i < swg_embedded_source_count; i++)
        if (strcmp(built_in_file(i).name, name) == 0)
            return true;
    return false;
}

/* The CPU back end writes the files under a folder of its own, which a name must not leave. */
static bool is_plain_path(const char *name) {
    return name[0] != '\0' && name[0] != '/' && name[strspn(name, SWG_NAME_CHARACTERS "./+- ")] == '\0' &&
           strstr(name, "..") == NULL;
}

static swg_status name_source(struct swg_unit *unit, swg_source source, const char **name) {
    if (source.name == NULL)
        return swg_fail(SWG_ERROR_INVALID, "a source has no name");
    if (source.text == NULL)
        return swg_disk_source_add(&unit->from_disk, source.name, name);
    if (!is_plain_path(source.name))
        return swg_fail(SWG_ERROR_INVALID, "source name '%s' is not a plain relative path", source.name);
    *name = source.name;
    return SWG_OK;
}

static swg_status name_sources(const swg_program_config *config, struct swg_unit *unit) {
    unit->source_names = calloc(config->source_count + 1, sizeof *unit->source_names);
    if (unit->source_names == NULL)
        return swg_out_of_memory();
    for (size_t i = 0; i < config->source_count; i++) {
        const char *name = "";
        SWG_TRY(name_source(unit, config->sources[i], &name));
        bool taken = strcmp(name, SWG_UNIT_NAME) == 0;
        for (size_t earlier = 0; earlier < i; earlier++)
            taken |= strcmp(unit->source_names[earlier], name) == 0;
        if (taken)
            return swg_fail(SWG_ERROR_INVALID, "two sources are named '%s'", config->sources[i].name);
        unit->source_names[i] = name;
    }
    return SWG_OK;
}

/* A built-in policy's name has no dot and no slash. */
static swg_status name_callers_policy(const swg_program_config *config, struct swg_unit *unit) {
    if (config->policy == NULL || strpbrk(config->policy, "./") == NULL)
        return SWG_OK;
    for (size_t i = 0; i < config->source_count; i++) {
        if (strcmp(config->sources[i].name, config->policy) == 0) {
            unit->callers_policy = unit->source_names[i];
            return SWG_OK;
        }
    }
    return swg_disk_source_add(&unit->from_disk, config->policy, &unit->callers_policy);
}

swg_status swg_unit_gather_files(const swg_program_config *config, struct swg_unit *unit) {
    SWG_TRY(name_sources(config, unit));
    SWG_TRY(name_callers_policy(config, unit));

    size_t room = config->source_count + swg_embedded_source_count;
    for (const struct swg_disk_source *file = unit->from_disk; file != NULL; file = file->next)
        room++;
    swg_source *files = calloc(room, sizeof *files);
    if (files == NULL)
        return swg_out_of_memory();
    unit->files = files;
    unit->file_count = 0;
    for (size_t i = 0; i < config->source_count; i++)
        if (config->sources[i].text != NULL)
            files[unit->file_count++] = config->sources[i];
    for (const struct swg_disk_source *file = unit->from_disk; file != NULL; file = file->next)
        files[unit->file_count++] = (swg_source){file->name, file->text};
    for (size_t i = 0; i < swg_embedded_source_count; i++)
        if (swg_unit_find(unit, built_in_file(i).name) == NULL)
            files[unit->file_count++] = built_in_file(i);
    return SWG_OK;
}
