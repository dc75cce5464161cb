#include "bench/cli/overwrites.h"

#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "procedures/workload.h"

struct named_file {
    const char *name; /* of its option or parameter */
    const char *path;
    bool written;
};

struct named_files {
    struct named_file all[MAX_PLUGINS + MAX_WORDS + 2];
    size_t count;
};

static bool is_same_node(const struct stat *one, const struct stat *other) {
    return one->st_dev == other->st_dev && one->st_ino == other->st_ino;
}

static bool stat_folder_of(const char *path, struct stat *folder) {
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", path);
    return stat(dirname(copy), folder) == 0;
}

static const char *last_part(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool is_same_file(const char *one, const char *other) {
    struct stat first, second;
    if (stat(one, &first) == 0)
        return S_ISREG(first.st_mode) && stat(other, &second) == 0 && is_same_node(&first, &second);
    return strcmp(last_part(one), last_part(other)) == 0 && stat_folder_of(one, &first) &&
           stat_folder_of(other, &second) && is_same_node(&first, &second);
}

static void add_file(struct named_files *files, const char *name, const char *path, bool written) {
    if (path && *path)
        files->all[files->count++] = (struct named_file){name, path, written};
}

static bool is_output(const struct param *param) {
    return strcmp(param->name, "out") == 0 || strcmp(param->name, "alignment") == 0;
}

static void add_workload_file(struct named_files *files, struct param_table table, const char *word) {
    for (const struct param *param = table.rows; param < table.rows + table.count; param++) {
        const size_t length = strlen(param->name);
        if (param->type == PARAM_FILE && strncmp(word, param->name, length) == 0 && word[length] == '=') {
            add_file(files, param->name, word + length + 1, is_output(param));
            return;
        }
    }
}

/* A solver may carry on from its last grid, in place. */
static bool is_update(const struct named_file *output, const struct named_file *input) {
    return strcmp(output->name, "out") == 0 && strcmp(input->name, "u0") == 0;
}

bool overwrites_check(const struct options *options, struct problem *problem) {
    struct named_files files = {0};
    add_file(&files, "--trace", options->measure.trace, true);
    add_file(&files, "--output", options->output, true);
    for (size_t i = 0; options->plugins[i]; i++)
        add_file(&files, "--plugin", options->plugins[i], false);
    struct problem unknown = {0}; /* a plug-in has no files, and a misspelt name is refused later */
    const struct workload *workload = options->words[0] ? workload_find(options->words[0], &unknown) : NULL;
    for (size_t i = 1; workload && options->words[i]; i++)
        add_workload_file(&files, workload->params, options->words[i]);

    const struct named_file *end = files.all + files.count;
    for (const struct named_file *output = files.all; output < end; output++)
        for (const struct named_file *other = files.all; output->written && other < end; other++)
            if (strcmp(output->name, other->name) != 0 && !is_update(output, other) &&
                is_same_file(output->path, other->path))
                return refuse(problem, "%s and %s name the same file, %s, which would be overwritten", output->name,
                              other->name, other->path);
    return true;
}
