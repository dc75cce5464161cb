/* Pieces of JSON that `list` and the results share. */
#ifndef BENCH_OUTPUT_JSON_VALUES_H
#define BENCH_OUTPUT_JSON_VALUES_H

#include <jansson.h>

#include "common/params.h"

enum { JSON_SCHEMA = 1 };

/* Takes any bytes, such as a file's name: if they are not UTF-8, those outside ASCII become '?'. */
json_t *json_from_text(const char *text);
/* JSON has no NaN or infinity, so they become null. */
json_t *json_from_real(double real);
json_t *json_from_device(const swg_runtime_info *device);
json_t *json_from_versions(bool on_gpu);
json_t *json_from_params(const struct params *params);

void json_put_count(json_t *object, const char *key, uint64_t count);
void json_put_text(json_t *object, const char *key, const char *text);
void json_put_real(json_t *object, const char *key, double real);

/* Prints a value on one line, with no newline, and releases it. */
void json_write(FILE *stream, json_t *value);
/* The same to standard output, with a newline. */
void json_print(json_t *value);

#endif
