#include "common/formats/source.h"

#include <errno.h>
#include <string.h>

#include "common/formats/pipes.h"

static bool cannot_read(const char *path, struct problem *problem) {
    return refuse(problem, "cannot read %s: %s", path, strerror(errno));
}

FILE *source_open(const char *path, struct problem *problem) {
    struct stat status;
    const bool is_pipe = stat(path, &status) == 0 && S_ISFIFO(status.st_mode);
    FILE *source = is_pipe ? pipe_open(path, &status) : fopen(path, "rbe");
    if (!source)
        cannot_read(path, problem);
    return source;
}

FILE *source_open_bytes(const void *bytes, size_t size, struct problem *problem) {
    FILE *source = fmemopen((void *)(size ? bytes : ""), size, "rb");
    if (!source)
        out_of_memory(problem);
    return source;
}

bool source_read(FILE *source, const char *path, void *bytes, size_t size, size_t *got, struct problem *problem) {
    *got = fread(bytes, 1, size, source);
    return !ferror(source) || cannot_read(path, problem);
}

#define SIGNATURE(bytes) (bytes), sizeof(bytes) - 1

const char *source_wrong_kind(const void *start, size_t size) {
    static const struct {
        const char *signature;
        size_t size;
        const char *kind;
    } kinds[] = {
        {SIGNATURE("\xff\xfe\0\0"), "UTF-32 text; save it as UTF-8"},
        {SIGNATURE("\0\0\xfe\xff"), "UTF-32 text; save it as UTF-8"},
        {SIGNATURE("\xff\xfe"), "UTF-16 text; save it as UTF-8"},
        {SIGNATURE("\xfe\xff"), "UTF-16 text; save it as UTF-8"},
        {SIGNATURE("\x1f\x8b"), "compressed with gzip; unpack it"},
        {SIGNATURE("BZh91AY"), "compressed with bzip2; unpack it"},
        {SIGNATURE("\xfd\x37zXZ"), "compressed with xz; unpack it"},
        {SIGNATURE("\x28\xb5\x2f\xfd"), "compressed with zstd; unpack it"},
        {SIGNATURE("PK\3\4"), "a zip archive (as .npz, .docx and .xlsx files are)"},
        {SIGNATURE("{\\rtf"), "rich text; save it as plain text"},
    };
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
        if (size >= kinds[i].size && memcmp(start, kinds[i].signature, kinds[i].size) == 0)
            return kinds[i].kind;
    return NULL;
}

bool source_looks_like_utf16(const char *start, size_t size) {
    return size >= 4 && !start[0] != !start[1] && !start[0] == !start[2] && !start[1] == !start[3];
}
