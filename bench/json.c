#include "bench/json.h"

#include <stdlib.h>
#include <string.h>

#include "bench/options.h"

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

void json_print(json_t *value) { json_write(stdout, value); }
