#include "bench/results/document.h"

#include <string.h>

#include "bench/output/json_values.h"
#include "bench/results/text.h"
#include "common/formats/source.h"

#define NOT_RESULTS "%s is not a results file of `swingle bench --json`: "

static const char byte_order_mark[] = "\xef\xbb\xbf";

/* The file may be a pipe, so the bytes that tell its kind are kept and handed over first. */
struct input {
    FILE *source;
    char start[256];
    size_t start_size, start_used;
    size_t handed_over;
    char last; /* of the bytes handed over */
};

static size_t hand_over(void *bytes, size_t room, void *context) {
    struct input *input = context;
    const size_t left = input->start_size - input->start_used;
    size_t size = left < room ? left : room;
    memcpy(bytes, input->start + input->start_used, size);
    input->start_used += size;
    if (size == 0)
        size = fread(bytes, 1, room, input->source);
    input->handed_over += size;
    if (size > 0)
        input->last = ((char *)bytes)[size - 1];
    return size;
}

static bool check_start(struct input *input, const char *path, struct problem *problem) {
    if (!source_read(input->source, path, input->start, sizeof input->start - 1, &input->start_size, problem))
        return false;
    const char *kind = source_wrong_kind(input->start, input->start_size);
    if (kind)
        return refuse(problem, "%s is %s", path, kind);
    if (strncmp(input->start, byte_order_mark, strlen(byte_order_mark)) == 0)
        input->start_used = strlen(byte_order_mark);
    if (input->start_used == input->start_size)
        return refuse(problem, "%s is empty", path);
    const char *text = input->start + input->start_used;
    if (source_looks_like_utf16(text, input->start_size - input->start_used))
        return refuse(problem, "%s looks like UTF-16 text; save it as UTF-8", path);
    text += strspn(text, " \t\r\n");
    return *text == '{' || text == input->start + input->start_size ||
           refuse(problem, NOT_RESULTS "it does not start with '{'", path);
}

/* A cut inside a number, a word or a character looks to the parser like bad syntax at the very end. */
static bool is_cut_off(const struct input *input, const json_error_t *error) {
    const size_t unparsed = input->handed_over - (size_t)error->position;
    switch (json_error_code(error)) {
    case json_error_premature_end_of_input:
        return true;
    case json_error_invalid_utf8:
        return feof(input->source) && unparsed < 4;
    case json_error_invalid_syntax:
        return feof(input->source) && unparsed == 0 && input->last != '}';
    default:
        return false;
    }
}

static bool refuse_syntax(const struct input *input, const json_error_t *error, const char *path, struct pool *pool,
                          struct problem *problem) {
    if (ferror(input->source))
        return refuse(problem, "cannot read %s to its end", path);
    if (json_error_code(error) == json_error_end_of_input_expected)
        return refuse(problem, "%s, line %d: more follows the first JSON object; keep each run in a file of its own",
                      path, error->line);
    if (is_cut_off(input, error))
        return refuse(problem, "%s is cut off at line %d; the run that wrote it may not have ended", path, error->line);
    return refuse(problem, "%s, line %d: not valid JSON: %s", path, error->line, printable(pool, error->text));
}

static bool check_schema(const json_t *document, const char *path, struct problem *problem) {
    const double schema = json_number_value(json_object_get(document, "schema"));
    if (schema < 1)
        return refuse(problem, NOT_RESULTS "it has no \"schema\" number", path);
    if (schema > JSON_SCHEMA)
        return refuse(problem, "%s has schema %g, from a newer swingle; this one reads up to schema %d", path, schema,
                      JSON_SCHEMA);
    return json_is_array(json_object_get(document, "results")) ||
           refuse(problem, NOT_RESULTS "it has no \"results\" array", path);
}

json_t *document_read(FILE *source, const char *path, struct pool *pool, struct problem *problem) {
    struct input input = {.source = source};
    if (!check_start(&input, path, problem))
        return NULL;
    json_error_t error;
    json_t *document = json_load_callback(hand_over, &input, JSON_REJECT_DUPLICATES, &error);
    if (document ? check_schema(document, path, problem) : refuse_syntax(&input, &error, path, pool, problem))
        return document;
    json_decref(document);
    return NULL;
}
