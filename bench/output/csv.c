/* Results for spreadsheets: a row for each result, and a column for each parameter and tunable of the sweep. */
#include "bench/output/output.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "bench/output/figures.h"
#include "bench/output/json_values.h"

enum { MAX_PARAM_COLUMNS = MAX_ADDED_WORKLOADS * MAX_PARAMS };

struct columns {
    const char *names[MAX_PARAM_COLUMNS];
    size_t count;
};

static void add_column(struct columns *columns, const char *name) {
    for (size_t i = 0; i < columns->count; i++)
        if (strcmp(columns->names[i], name) == 0)
            return;
    if (columns->count < MAX_PARAM_COLUMNS)
        columns->names[columns->count++] = name;
}

static struct columns param_columns(const struct sweep *sweep) {
    struct columns columns = {0};
    for (size_t i = 0; i < sweep->count; i++) {
        const struct params *params = &sweep->cases[i].params;
        for (size_t j = 0; j < params->count; j++)
            if (params->values[j].set)
                add_column(&columns, params->values[j].param->name);
    }
    return columns;
}

/* A spreadsheet takes a cell that begins with one of these for a formula, even in quotes. */
static bool looks_like_formula(const char *text) { return text[0] != '\0' && strchr("=+-@\t\r", text[0]); }

static void print_text(FILE *stream, const char *bytes) {
    json_t *utf8 = json_from_text(bytes); /* pandas refuses a whole file for one stray byte */
    const char *text = utf8 ? json_string_value(utf8) : "";
    const char *quote = strpbrk(text, "\",;\t\r\n") ? "\"" : "";
    fprintf(stream, "%s%s", quote, looks_like_formula(text) ? "'" : "");
    for (; *text; text++) {
        if (*text == '"')
            fputc('"', stream);
        fputc(*text, stream);
    }
    fputs(quote, stream);
    json_decref(utf8);
}

static void print_cell(FILE *stream, const char *text) {
    print_text(stream, text);
    fputc(',', stream);
}

static void print_figure_headings(FILE *stream, const char *group, struct figures figures) {
    for (const struct figure *figure = figures.all; figure->name; figure++)
        fprintf(stream, "%s_%s,", group, figure->name);
}

static void print_figures(FILE *stream, bool known, struct figures figures) {
    for (const struct figure *figure = figures.all; figure->name; figure++) {
        if (known)
            fprintf(stream, figure->is_count ? "%.0f" : "%.9g", figure->value);
        fputc(',', stream);
    }
}

static void print_own_headings(FILE *stream, const struct output *output) {
    fputs("policy,", stream);
    for (size_t i = 0; i < output->tunings->count; i++) {
        const struct tuning_axis *axis = &output->tunings->axes[i];
        char name[256];
        snprintf(name, sizeof name, "%s.%s", axis->policy->name, axis->policy->tunables[axis->tunable].name);
        print_cell(stream, name);
    }
    if (output->options->blocks)
        fputs("blocks,", stream);
    fputs("backend,emulated,status,verified,repeats,seconds,spread,rate,rate_unit,", stream);
    if (output->options->metg)
        fputs("workers,granularity,efficiency,peak_rate,metg_status,metg_seconds,", stream);
    if (output->options->slice_seconds > 0)
        print_figure_headings(stream, "slices", figures_of_slices(&(struct slices){0}, 0));
    if (output->options->counters)
        print_figure_headings(stream, "profile", figures_of_inspection(&(struct inspection){0}));
    if (output->options->trace)
        fputs("trace_file,", stream);
    fputs("answer,remark", stream);
}

static bool is_own_heading(const struct output *output, const char *name) {
    char *headings = NULL;
    size_t bytes = 0;
    FILE *stream = open_memstream(&headings, &bytes);
    if (!stream)
        return false;
    fputs("workload,", stream);
    print_own_headings(stream, output);
    bool found = false;
    if (fclose(stream) == 0)
        for (char *rest = headings; rest && !found;)
            found = strcmp(strsep(&rest, ","), name) == 0;
    free(headings);
    return found;
}

static void begin(const struct output *output) {
    const struct columns columns = param_columns(output->sweep);
    fputs("workload,", output->stream);
    for (size_t i = 0; i < columns.count; i++) {
        char name[256];
        snprintf(name, sizeof name, "%s%s", is_own_heading(output, columns.names[i]) ? "params." : "",
                 columns.names[i]);
        print_cell(output->stream, name);
    }
    print_own_headings(output->stream, output);
    fputc('\n', output->stream);
}

static void print_answer_cell(FILE *stream, const struct answer *answer) {
    char *text = NULL;
    size_t bytes = 0;
    FILE *cell = open_memstream(&text, &bytes);
    if (cell)
        print_answer(cell, answer);
    print_cell(stream, cell && fclose(cell) == 0 ? text : "");
    free(text);
}

static void print_params(const struct output *output, const struct params *params) {
    FILE *stream = output->stream;
    struct columns columns = param_columns(output->sweep);
    for (size_t i = 0; i < columns.count; i++) {
        const struct param_value *value = params_get(params, columns.names[i]);
        if (value && value->text)
            print_text(stream, value->text);
        else if (value)
            print_value(stream, value);
        fputc(',', stream);
    }
}

static void print_tuning(FILE *stream, const struct tunings *tunings, const struct tuning *tuning) {
    for (const struct tuning_axis *axis = tunings->axes; axis < tunings->axes + tunings->count; axis++) {
        if (axis->policy == tuning->policy)
            fprintf(stream, "%" PRIu64, tuning->values[axis->tunable]);
        fputc(',', stream);
    }
}

static void print_positive(FILE *stream, double value) {
    if (value > 0)
        fprintf(stream, "%.9g", value);
    fputc(',', stream);
}

static void print_metg(FILE *stream, const struct result *result) {
    const struct metg *metg = &result->metg;
    print_positive(stream, (double)result->workers);
    print_positive(stream, result->granularity);
    print_positive(stream, result->granularity > 0 && metg->peak_rate > 0 ? result->rate / metg->peak_rate : 0);
    print_positive(stream, metg->peak_rate);
    fprintf(stream, "%s,", metg_kind_name(metg->kind));
    print_positive(stream, metg->seconds);
}

static void print_extras(FILE *stream, const struct options *options, const struct result *result) {
    const struct inspection *inspection = &result->inspection;
    if (options->metg)
        print_metg(stream, result);
    if (options->slice_seconds > 0)
        print_figures(stream, result->outcome == OUTCOME_TIMED,
                      figures_of_slices(&result->slices, options->slice_seconds));
    if (options->counters)
        print_figures(stream, inspection->has_counters, figures_of_inspection(inspection));
    if (options->trace)
        print_cell(stream, inspection->has_trace ? inspection->trace_file : "");
}

static void print(const struct output *output, const struct result *result) {
    FILE *stream = output->stream;
    swg_backend backend = output->device->backend;
    print_cell(stream, result->spec->workload->name);
    const struct workload_case spec = case_with_its(result->spec, output->options, result->its);
    print_params(output, &spec.params);
    print_cell(stream, result->policy);
    print_tuning(stream, output->tunings, &result->tuning);
    if (output->options->blocks)
        print_positive(stream, result->blocks);
    fprintf(stream, "%s,%s,%s,%s,%zu,", backend_names[backend], backend == SWG_BACKEND_CPU ? "true" : "false",
            outcome_name(result->outcome), verdict_name(result->verdict), result->sample_count);
    if (result->sample_count == 1)
        fprintf(stream, "%.9g,,%.9g,", result->median, result->rate);
    else if (result->sample_count > 1)
        fprintf(stream, "%.9g,%.4g,%.9g,", result->median, result->spread, result->rate);
    else
        fprintf(stream, ",,,");
    print_cell(stream, result->spec->workload->rate_unit);
    print_extras(stream, output->options, result);
    print_answer_cell(stream, &result->answer);
    print_text(stream, result->remark.text);
    fputc('\n', stream);
}

const struct printer csv_printer = {.begin = begin, .print = print};
