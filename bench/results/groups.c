#include "bench/results/groups.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* The parts of a key are joined by tabs and newlines, which no printable text holds. */

struct groups group_by(struct pool *pool, struct records records, group_key *key, const void *context) {
    struct groups groups = {pool_array(pool, records.count, sizeof *groups.all), 0};
    struct records **homes = pool_array(pool, records.count, sizeof(struct records *));
    json_t *places = json_object();
    for (size_t i = 0; i < records.count; i++) {
        const char *name = key(pool, records.all[i], context);
        if (!name)
            continue;
        const json_t *place = json_object_get(places, name);
        if (!place)
            json_object_set_new_nocheck(places, name, json_integer((json_int_t)groups.count));
        homes[i] = &groups.all[place ? (size_t)json_integer_value(place) : groups.count++];
        homes[i]->count++;
    }
    json_decref(places);

    for (size_t i = 0; i < groups.count; i++)
        groups.all[i] = (struct records){pool_array(pool, groups.all[i].count, sizeof(const struct record *)), 0};
    for (size_t i = 0; i < records.count; i++)
        if (homes[i])
            homes[i]->all[homes[i]->count++] = records.all[i];
    return groups;
}

static int name_order(const void *left, const void *right) {
    return strcmp(((const struct assignment *)left)->name, ((const struct assignment *)right)->name);
}

const char *settings_key(struct pool *pool, const struct settings *settings, const char *except) {
    struct assignment *sorted = pool_array(pool, settings->count, sizeof *sorted);
    memcpy(sorted, settings->all, settings->count * sizeof *sorted);
    qsort(sorted, settings->count, sizeof *sorted, name_order);
    for (size_t i = 0; i < settings->count; i++)
        if (!except || strcmp(sorted[i].name, except) != 0)
            pool_append(pool, "\t%s\t%s", sorted[i].name, sorted[i].value);
    return pool_finish(pool);
}

const char *by_case(struct pool *pool, const struct record *record, const void *context) {
    (void)context;
    return pool_format(pool, "%s%s", record->workload, settings_key(pool, &record->params, NULL));
}

const char *by_device(struct pool *pool, const struct record *record, const void *context) {
    (void)context;
    const struct results_file *file = record->file;
    if (record->emulated)
        return "CPU back end";
    if (!file->multiprocessors)
        return file->device;
    return pool_format(pool, "%s (sm_%" PRIu64 ", %" PRIu64 " multiprocessors)", file->device, file->architecture,
                       file->multiprocessors);
}

const char *case_label(struct pool *pool, const struct record *record) {
    pool_append(pool, "%s", record->workload);
    for (size_t i = 0; i < record->params.count; i++)
        pool_append(pool, " %s=%s", record->params.all[i].name, record->params.all[i].value);
    return pool_finish(pool);
}

const char *tunable_key(struct pool *pool, const struct record *record, const struct assignment *tunable) {
    return pool_format(pool, "%s\t%s", record->policy, tunable->name);
}

json_t *varied_tunables(struct pool *pool, struct records records) {
    /* Holds a tunable's first value, and then true once another has been seen. */
    json_t *varied = json_object();
    for (size_t i = 0; i < records.count; i++) {
        const struct settings *tunables = &records.all[i]->tunables;
        for (const struct assignment *tunable = tunables->all; tunable < tunables->all + tunables->count; tunable++) {
            const char *key = tunable_key(pool, records.all[i], tunable);
            const json_t *seen = json_object_get(varied, key);
            if (!seen)
                json_object_set_new(varied, key, json_string(tunable->value));
            else if (json_is_string(seen) && strcmp(json_string_value(seen), tunable->value) != 0)
                json_object_set_new(varied, key, json_true());
        }
    }
    return varied;
}

/* A tunable that the user set is shown even if it has one value. */
static bool was_given(struct pool *pool, const struct record *record, const struct assignment *tunable) {
    return strstr(record->file->command, pool_format(pool, " %s.%s=", record->policy, tunable->name)) != NULL;
}

const char *contender_label(struct pool *pool, const struct record *record, const json_t *varied) {
    const char *label = record->policy;
    const struct settings *tunables = &record->tunables;
    for (const struct assignment *tunable = tunables->all; tunable < tunables->all + tunables->count; tunable++)
        if (json_is_true(json_object_get(varied, tunable_key(pool, record, tunable))) ||
            was_given(pool, record, tunable))
            label = pool_format(pool, "%s %s=%s", label, tunable->name, tunable->value);
    return record->slice_seconds > 0 ? pool_format(pool, "%s --slice %g", label, record->slice_seconds) : label;
}

const char *size_label(struct pool *pool, const struct record *record, const char *before, const char *between) {
    const struct kernel_size size = record->size;
    return size.count ? pool_format(pool, "%s%s%s%" PRIu64, before, size_unit(size), between, size.count) : "";
}
