#include "runtime/compile/disk_sources.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "common/directive.h"
#include "common/os/files.h"
#include "runtime/base/error.h"
#include "runtime/base/text.h"

enum { MAX_FILES = 256, MAX_FILE_MEGABYTES = 16 };

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* False if there is no such file: the name may then be that of a source given as text, or of one of the library's.
 * A look that the system fails counts as a find, so that reading the file reports it. */
static bool find_beside(const char *includer, const char *name, size_t length, char path[PATH_MAX]) {
    const char *slash = strrchr(includer, '/');
    const int folder = name[0] == '/' || slash == NULL ? 0 : (int)(slash + 1 - includer);
    struct stat facts;
    if (!swg_path_format(path, "%.*s%.*s", folder, includer, (int)length, name))
        return false;
    return stat(path, &facts) == 0 ? S_ISREG(facts.st_mode) : swg_status_of(errno, SWG_OK) != SWG_OK;
}

// NOLINTBEGIN(misc-no-recursion): includes nest, and MAX_FILES bounds the depth
static swg_status rewrite(FILE *out, struct swg_disk_source **list, const char *path, const char *text) {
    if (strncmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        text += strlen(BYTE_ORDER_MARK);
    swg_write_line_directive(out, path, 1);
    for (const char *quote = text; (quote = swg_find_directive(quote, "include")) != NULL;) {
        if (*quote != '"')
            continue;
        const char *included = quote + 1;
        const size_t length = strcspn(included, "\"\r\n");
        char found[PATH_MAX];
        if (included[length] != '"' || !find_beside(path, included, length, found))
            continue;
        const char *name = NULL;
        SWG_TRY(swg_disk_source_add(list, found, &name));
        (void)fprintf(out, "%.*s%s", (int)(included - text), text, name);
        text = included + length;
    }
    (void)fprintf(out, "%s\n", text);
    return SWG_OK;
}

static swg_status fill(struct swg_disk_source *source, struct swg_disk_source **list, const char *path,
                       const char *text) {
    struct swg_text rewritten;
    SWG_TRY(swg_text_open(&rewritten));
    return swg_text_close(&rewritten, rewrite(rewritten.out, list, path, text), &source->text);
}

static swg_status cannot_read(const char *path, const char *cause) {
    return swg_fail(SWG_ERROR_INVALID, "cannot read %s: %s", path, cause);
}

swg_status swg_disk_source_add(struct swg_disk_source **list, const char *path, const char **name) {
    struct stat facts;
    if (stat(path, &facts) != 0)
        return swg_fail(swg_status_of(errno, SWG_ERROR_INVALID), "cannot read %s: %s", path, strerror(errno));
    if (!S_ISREG(facts.st_mode))
        return cannot_read(path, "it is not a regular file");
    if (facts.st_size > MAX_FILE_MEGABYTES << 20)
        return swg_fail(SWG_ERROR_INVALID, "%s is too large: a source may take %d MB", path, MAX_FILE_MEGABYTES);

    struct swg_disk_source **end = list;
    int index = 0;
    for (; *end != NULL; end = &(*end)->next, index++) {
        *name = (*end)->name;
        if ((*end)->device == facts.st_dev && (*end)->inode == facts.st_ino)
            return SWG_OK;
    }
    if (index == MAX_FILES)
        return swg_fail(SWG_ERROR_INVALID, "%s is one file too many: a program may read %d", path, MAX_FILES);
    struct swg_disk_source *source = malloc(sizeof *source);
    if (source == NULL)
        return swg_out_of_memory();
    *source = (struct swg_disk_source){.device = facts.st_dev, .inode = facts.st_ino};
    (void)snprintf(source->name, sizeof source->name, "swingle_file_%d", index);
    *end = source;
    *name = source->name;

    void *text = NULL;
    size_t bytes = 0;
    if (!swg_file_read(path, &text, &bytes))
        return swg_fail(swg_status_of(errno, SWG_ERROR_INVALID), "cannot read %s: %s", path, strerror(errno));
    const swg_status status =
        strlen(text) == bytes ? fill(source, list, path, text) : cannot_read(path, "it is not ASCII or UTF-8 text");
    free(text);
    return status;
}
// NOLINTEND(misc-no-recursion)

void swg_disk_sources_release(struct swg_disk_source *list) {
    while (list != NULL) {
        struct swg_disk_source *next = list->next;
        free(list->text);
        free(list);
        list = next;
    }
}
