#include "bench/report/figure.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "bench/report/gnuplot.h"
#include "bench/report/script.h"

static void append_escaped(struct pool *pool, const char *text) {
    while (*text) {
        const size_t plain = strcspn(text, "<>&\"'");
        pool_append(pool, "%.*s", (int)plain, text);
        text += plain;
        if (*text)
            pool_append(pool, "&#%d;", *text++);
    }
}

const char *escaped(struct pool *pool, const char *text) {
    append_escaped(pool, text);
    return pool_finish(pool);
}

static const char *replaced(struct pool *pool, const char *text, const char *old, const char *new) {
    for (const char *found; (found = strstr(text, old)); text = found + strlen(old))
        pool_append(pool, "%.*s%s", (int)(found - text), text, new);
    return pool_format(pool, "%s", text);
}

/* gnuplot titles each curve "gnuplot_plot_1" and so on, which a browser shows as a tooltip. The first title stays, as
 * that of the whole plot. */
static const char *retitled(struct pool *pool, const char *svg, const char *title) {
    for (const char *start, *end; (start = strstr(svg, "<title>")) && (end = strstr(start, "</title>"));) {
        pool_append(pool, "%.*s", (int)(start - svg), svg);
        if (title)
            pool_append(pool, "<title>%s</title>", title);
        title = NULL;
        svg = end + strlen("</title>");
    }
    return pool_format(pool, "%s", svg);
}

/* All the plots of a page share one set of ids. */
static const char *with_own_ids(struct pool *pool, const char *svg, const char *prefix) {
    static const char *const before_an_id[] = {" id='", " id=\"", "href='#", "href=\"#", "url(#"};
    for (size_t i = 0; i < sizeof before_an_id / sizeof *before_an_id; i++)
        svg = replaced(pool, svg, before_an_id[i], pool_format(pool, "%s%s-", before_an_id[i], prefix));
    return svg;
}

/* What a script cannot ask for: fonts to fall back on, and markers as thick as the curves. */
static const char *restyled(struct pool *pool, const char *svg) {
    svg = replaced(pool, svg, "font-family=\"Helvetica\"", "font-family=\"Helvetica, Arial, sans-serif\"");
    return replaced(pool, svg, "stroke-width='0.222'", "stroke-width='0.38'");
}

static const char *with_texts(struct pool *pool, const char *svg, const json_t *texts) {
    for (const char *token; (token = strstr(svg, TOKEN));) {
        char *end = NULL;
        const char *text = json_string_value(json_array_get(texts, strtoul(token + strlen(TOKEN), &end, 10)));
        pool_append(pool, "%.*s", (int)(token - svg), svg);
        append_escaped(pool, text ? text : "");
        svg = end;
    }
    return pool_format(pool, "%s", svg);
}

static const char *file_name_of(struct pool *pool, const char *id, const char *workload) {
    char *word = pool_format(pool, "%.40s", workload);
    for (char *c = word; *c; c++)
        if (!isalnum((unsigned char)*c))
            *c = '-';
    return pool_format(pool, "%s-%s.svg", id, word);
}

bool figure_draw(struct figure *figure, const struct chart *chart, size_t number, struct pool *pool,
                 struct problem *problem) {
    static const char *const topic_names[] = {
        [TOPIC_RATE] = "rate", [TOPIC_METG] = "metg", [TOPIC_SCALING] = "scaling"};
    struct script script = {.stream = gnuplot_file(problem), .pool = pool};
    if (!script.stream)
        return false;
    script.texts = json_array();
    if (chart->bars)
        script_draw_bars(&script, chart);
    else
        script_draw_curves(&script, chart);

    const char *svg = gnuplot_run(script.stream, pool, problem);
    (void)fclose(script.stream);
    if (svg) {
        const char *id = pool_format(pool, "%s-%zu", topic_names[chart->topic], number);
        svg = with_own_ids(pool, retitled(pool, svg, script_token(&script, chart->title)), id);
        svg = restyled(pool, svg);
        /* Last, so that nothing above reads a name as markup. */
        *figure = (struct figure){file_name_of(pool, id, chart->workload), with_texts(pool, svg, script.texts)};
    }
    json_decref(script.texts);
    return svg != NULL;
}
