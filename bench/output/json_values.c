#include "bench/output/json_values.h"

#include <stdlib.h>
#include <string.h>

#include "bench/cli/options.h"

json_t *json_from_text(const char *text) {
    json_t *string = json_string(text);
    char *ascii = string ? NULL : strdup(text);
    if (!ascii)
        return string;
    for (char *c = ascii; *c; c++)
        if ((unsigned char)*c > 127)
            *c = '?';
    string = json_string(ascii);
    free(ascii);
    return string;
}

void json_put_count(json_t *object, const char *key, uint64_t count) {
    json_object_set_new(object, key, json_integer((json_int_t)count));
}

void json_put_text(json_t *object, const char *key, const char *text) {
    json_object_set_new(object, key, json_from_text(text));
}

json_t *json_from_real(double real) {
    json_t *value = json_real(real);
    return value ? value : json_null();
}

void json_put_real(json_t *object, const char *key, double real) {
    json_object_set_new(object, key, json_from_real(real));
}

json_t *json_from_params(const struct params *params) {
    json_t *object = json_object();
    for (size_t i = 0; i < params->count; i++) {
        const struct param_value *value = &params->values[i];
        if (!value->set)
            continue;
        if (value->param->type == PARAM_COUNT)
            json_put_count(object, value->param->name, value->count);
        else if (value->param->type == PARAM_REAL)
            json_put_real(object, value->param->name, value->real);
        else
            json_put_text(object, value->param->name, value->text);
    }
    return object;
}

json_t *json_from_device(const swg_runtime_info *device) {
    /* clang-format off */
    return json_pack("{ss si so si si si sI sI}",
                     "backend", backend_names[device->backend],
                     "index", device->device,
                     "name", json_from_text(device->name),
                     "architecture", device->architecture,
                     "multiprocessors", device->multiprocessors,
                     "driver_version", device->driver_version,
                     "l2_bytes", (json_int_t)device->l2_bytes,
                     "total_bytes", (json_int_t)device->total_bytes);
    /* clang-format on */
}

void json_write(FILE *stream, json_t *value) {
    /* With 15 digits, 0.124875 is printed as it was typed. */
    json_dumpf(value, stream, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
    json_decref(value);
}

void json_print(json_t *value) {
    json_write(stdout, value);
    putchar('\n');
}
