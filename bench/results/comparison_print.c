/* A comparison on standard output, for people or for programs. */
#include "bench/results/comparison.h"

#include <inttypes.h>
#include <string.h>

#include "bench/output/json_values.h"
#include "bench/results/groups.h"
#include "bench/results/text.h"

enum { TIME_COLUMNS = 15, MOST_LABEL_COLUMNS = 60 };

/* printf counts bytes, where a terminal counts characters. */
static int field_bytes(const char *text, size_t columns) {
    return (int)(columns + strlen(text) - character_count(text));
}

static const char *row_label(struct pool *pool, const struct pair *pair, const json_t *varied) {
    const struct record *record = pair_record(pair);
    const char *label = contender_label(pool, record, varied);
    return pool_format(pool, "%s%s", label, size_label(pool, record, " ", "="));
}

static void print_side(struct pool *pool, const struct side *side) {
    const char *text = "-";
    if (side->record)
        text = side->sample_count ? quantity(pool, side->seconds, "s") : side->record->status;
    printf(" %*s", field_bytes(text, TIME_COLUMNS), text);
}

static void print_figures(struct pool *pool, const struct pair *pair) {
    print_side(pool, &pair->old);
    print_side(pool, &pair->new);
    if (pair->ratio > 0)
        printf(" %8.3f %6.1f%%", pair->ratio, 100 * pair->noise);
    else
        printf(" %8s %7s", "-", "-");
    printf("  %s", change_name(pair->change));
    if (pair->change == CHANGE_NOW_FAILS && *pair->new.record->remark)
        printf(": %s", pair->new.record->remark);
    if (pair->ratio > 0 && (pair->old.sample_count == 1 || pair->new.sample_count == 1))
        printf("  (one sample)");
    const bool emulated = pair_record(pair)->emulated || (pair->old.record && pair->old.record->emulated);
    puts(emulated ? "  (emulated)" : "");
}

static void print_totals(const struct comparison *comparison) {
    const char *separator = "\n";
    for (enum change change = 0; change < CHANGE_KINDS; change++) {
        if (comparison->totals[change]) {
            printf("%s%zu %s", separator, comparison->totals[change], change_name(change));
            separator = ", ";
        }
    }
    if (comparison->mean_ratio > 0)
        printf("; geometric mean of new/old %.3f", comparison->mean_ratio);
    putchar('\n');
}

void comparison_print_table(const struct comparison *comparison, struct pool *pool) {
    json_t *varied = varied_tunables(pool, comparison->records);
    size_t columns = strlen("policy");
    for (size_t i = 0; i < comparison->count; i++) {
        const size_t count = character_count(row_label(pool, &comparison->pairs[i], varied));
        columns = count > columns && count <= MOST_LABEL_COLUMNS ? count : columns;
    }
    printf("  %-*s %*s %*s %8s %7s  change\n", (int)columns, "policy", TIME_COLUMNS, "old", TIME_COLUMNS, "new",
           "new/old", "noise");

    const char *previous_case = NULL;
    for (const struct pair *pair = comparison->pairs; pair < comparison->pairs + comparison->count; pair++) {
        const char *this_case = by_case(pool, pair_record(pair), NULL);
        if (!previous_case || strcmp(this_case, previous_case) != 0)
            puts(case_label(pool, pair_record(pair)));
        previous_case = this_case;
        const char *label = row_label(pool, pair, varied);
        printf("  %-*s", field_bytes(label, columns), label);
        print_figures(pool, pair);
    }
    print_totals(comparison);
    json_decref(varied);
}

static json_t *real_or_null(bool known, double real) { return known ? json_real(real) : json_null(); }

static json_t *from_side(const struct side *side) {
    if (!side->record)
        return json_null();
    /* clang-format off */
    return json_pack("{ss so sI sb}",
                     "status", side->record->status,
                     "seconds", real_or_null(side->sample_count > 0, side->seconds),
                     "repeats", (json_int_t)side->sample_count,
                     "emulated", side->record->emulated);
    /* clang-format on */
}

static json_t *from_pair(const struct pair *pair) {
    const json_t *result = pair_record(pair)->json;
    /* clang-format off */
    return json_pack("{sO sO? sO sO? sO? sO* so so so so ss}",
                     "workload", json_object_get(result, "workload"),
                     "params", json_object_get(result, "params"),
                     "policy", json_object_get(result, "policy"),
                     "tunables", json_object_get(result, "tunables"),
                     "blocks", json_object_get(result, "blocks"),
                     "worker_limit", json_object_get(result, "worker_limit"),
                     "old", from_side(&pair->old),
                     "new", from_side(&pair->new),
                     "ratio", real_or_null(pair->ratio > 0, pair->ratio),
                     "noise", real_or_null(pair->ratio > 0, pair->noise),
                     "change", change_name(pair->change));
    /* clang-format on */
}

static void print_value(json_t *value) {
    json_dumpf(value, stdout, JSON_ENCODE_ANY | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(15));
    json_decref(value);
}

void comparison_print_json(const struct comparison *comparison, json_t *warnings) {
    printf("{\"schema\": %d, \"regressions\": %zu, \"mean_ratio\": ", JSON_SCHEMA, comparison_regressions(comparison));
    print_value(real_or_null(comparison->mean_ratio > 0, comparison->mean_ratio));
    printf(",\n \"warnings\": ");
    print_value(warnings);
    printf(",\n \"cases\": [");
    for (size_t i = 0; i < comparison->count; i++) {
        printf("%s\n  ", i ? "," : "");
        print_value(from_pair(&comparison->pairs[i]));
    }
    puts("\n ]}");
}
