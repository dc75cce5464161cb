/* The tables of the page. */
#include "bench/report/page.h"

#include <inttypes.h>

#include "bench/results/groups.h"
#include "bench/results/samples.h"
#include "bench/results/text.h"

struct table {
    FILE *stream;
    const struct page *page;
    struct pool *pool;
    json_t *varied_tunables;
    bool has_blocks, has_metg; /* columns that only some sweeps need */
    bool has_failure;          /* so far */
};

static void write_cell(const struct table *table, const char *class, const char *text) {
    fprintf(table->stream, "<td class=\"%s\">%s</td>", class, escaped(table->pool, text));
}

static void write_number(const struct table *table, bool known, const char *text) {
    write_cell(table, "number", known ? text : "–");
}

static int figure_columns(const struct table *table) { return 5 + (table->has_metg ? 2 : 0); }

static void write_figures(const struct table *table, const struct record *record) {
    struct pool *pool = table->pool;
    const double range = samples_quantile(record->samples, record->sample_count, 0.75) -
                         samples_quantile(record->samples, record->sample_count, 0.25);
    write_number(table, true, quantity(pool, record->seconds, "s"));
    write_number(table, record->sample_count > 1 && record->seconds > 0,
                 pool_format(pool, "%.1f%%", record->seconds > 0 ? 100 * range / record->seconds : 0));
    write_number(table, true, pool_format(pool, "%zu", record->sample_count));
    write_number(table, record->rate > 0, quantity(pool, record->rate, record->rate_unit));
    if (table->has_metg) {
        write_number(table, record->metg.status, quantity(pool, record->metg.granularity, "s"));
        write_number(table, record->metg.status, pool_format(pool, "%.1f%%", 100 * record->metg.efficiency));
    }
    write_cell(table, "text",
               pool_format(pool, "%s%s%s%s", record->verified, *record->remark ? ": " : "", record->remark,
                           record->emulated ? " (emulated)" : ""));
}

static void write_row(struct table *table, const struct record *record) {
    struct pool *pool = table->pool;
    const struct palette *palette = &table->page->palette;
    const bool failed = record->state == RECORD_FAILED;
    fprintf(table->stream, "<tr%s><td class=\"name\"><span class=\"swatch\" style=\"background: %s\"></span>%s</td>",
            failed && !table->has_failure ? " id=\"failed\"" : "", look_of(palette, record->policy, 0).colour,
            escaped(pool, contender_label(pool, record, table->varied_tunables)));
    table->has_failure |= failed;
    if (table->has_blocks)
        write_number(table, record->blocks > 0, pool_format(pool, "%" PRIu64, record->blocks));
    if (record->state == RECORD_TIMED)
        write_figures(table, record);
    else
        fprintf(table->stream, "<td class=\"text %s\" colspan=\"%d\">%s%s%s%s</td>", failed ? "failed" : "faint",
                figure_columns(table), failed ? "failed: " : "", escaped(pool, record->status),
                *record->remark ? ": " : "", escaped(pool, record->remark));
    fputs("</tr>\n", table->stream);
}

static const char *by_file_and_case(struct pool *pool, const struct record *record, const void *context) {
    return pool_format(pool, "%p\n%s", (const void *)record->file, by_case(pool, record, context));
}

void page_write_results(FILE *stream, const struct page *page, struct pool *pool) {
    const struct records records = page->results->records;
    struct table table = {
        .stream = stream, .page = page, .pool = pool, .varied_tunables = varied_tunables(pool, records)};
    for (size_t i = 0; i < records.count; i++) {
        table.has_blocks |= records.all[i]->blocks > 0;
        table.has_metg |= records.all[i]->file->has_metg;
    }
    fprintf(stream,
            "<table>\n<thead><tr><th>policy</th>%s<th class=\"number\">median</th><th class=\"number\">spread</th>"
            "<th class=\"number\">samples</th><th class=\"number\">rate</th>%s<th>verified</th></tr></thead>\n",
            table.has_blocks ? "<th class=\"number\">blocks</th>" : "",
            table.has_metg ? "<th class=\"number\">granularity</th><th class=\"number\">efficiency</th>" : "");
    const struct groups cases = group_by(pool, records, by_file_and_case, NULL);
    for (const struct records *one = cases.all; one < cases.all + cases.count; one++) {
        fprintf(stream, "<tbody>\n<tr><th colspan=\"%d\">%s", 1 + table.has_blocks + figure_columns(&table),
                escaped(pool, case_label(pool, one->all[0])));
        if (page->results->file_count > 1)
            fprintf(stream, " <span class=\"faint\">(%s)</span>", escaped(pool, one->all[0]->file->path));
        fputs("</th></tr>\n", stream);
        for (size_t i = 0; i < one->count; i++)
            write_row(&table, one->all[i]);
        fputs("</tbody>\n", stream);
    }
    fputs("</table>\n", stream);
    json_decref(table.varied_tunables);
}

static const char *versions_of(struct pool *pool, const struct results_file *file) {
    pool_append(pool, "Swingle %s", *file->version ? file->version : "of unknown version");
    if (*file->driver)
        pool_append(pool, ", driver %s", file->driver);
    if (file->nvrtc)
        pool_append(pool, ", NVRTC %" PRIu64 ".%" PRIu64, file->nvrtc / 1000, file->nvrtc % 1000 / 10);
    return pool_finish(pool);
}

void page_write_files(FILE *stream, const struct page *page, struct pool *pool) {
    const struct table table = {.stream = stream, .page = page, .pool = pool};
    fputs("<table>\n<thead><tr><th>file</th><th>device</th><th>versions</th><th class=\"number\">seed</th>"
          "<th>command</th></tr></thead>\n<tbody>\n",
          stream);
    const struct results *results = page->results;
    for (const struct results_file *file = results->files; file < results->files + results->file_count; file++) {
        fputs("<tr>", stream);
        write_cell(&table, "name",
                   file->ranks
                       ? pool_format(pool, "%s (rank %" PRIu64 " of %" PRIu64 ")", file->path, file->rank, file->ranks)
                       : file->path);
        write_cell(&table, "name", file->record_count ? by_device(pool, file->records, NULL) : file->device);
        write_cell(&table, "name", versions_of(pool, file));
        write_number(&table, true, pool_format(pool, "%" PRIu64, file->seed));
        fprintf(stream, "<td><code>%s</code></td></tr>\n", escaped(pool, file->command));
    }
    fputs("</tbody>\n</table>\n", stream);
}
