/* A curve for each contender, with the legend to the right. */
#include "bench/report/frame.h"

#include <math.h>

#include "bench/results/text.h"

enum {
    Y_AXIS_WIDTH = 78,
    LEAST_HEIGHT = 280,
    LEGEND_GAP = 20,
    SAMPLE_WIDTH = 30,
    ROW_HEIGHT = 19,
    LABEL_CHARACTERS = 30,
    FIGURE_CHARACTERS = 13,
    TICK_SPACING = 46,
};

/* Values that lie further apart than this get a logarithmic axis. */
static const double linear_x_ratio = 7, linear_y_ratio = 30;

struct span {
    double least, most;
};

struct plot {
    struct script *script;
    const struct chart *chart;
    struct frame frame;
    struct span x, y;
    struct scaled_axis x_axis, y_axis;
};

static void find_spans(struct plot *plot) {
    const struct chart *chart = plot->chart;
    plot->x = plot->y = chart->series_count ? (struct span){INFINITY, -INFINITY} : (struct span){1, 1};
    for (const struct series *series = chart->series; series < chart->series + chart->series_count; series++) {
        for (const struct point *point = series->points; point < series->points + series->point_count; point++) {
            plot->x = (struct span){fmin(plot->x.least, point->x), fmax(plot->x.most, point->x)};
            plot->y = (struct span){fmin(plot->y.least, point->y), fmax(plot->y.most, point->y)};
        }
    }
}

static bool is_wide(struct span span, double ratio) { return span.least > 0 && span.most > span.least * ratio; }

/* As counts are typed: 4096 is 4Ki, and 2000000 is 2M. */
static const char *tick_text(struct pool *pool, double value) {
    static const struct prefix suffixes[] = {{1e9, "G"},     {1e6, "M"}, {0x1p30, "Gi"},
                                             {0x1p20, "Mi"}, {1e3, "k"}, {0x1p10, "Ki"}};
    for (size_t i = 0; value >= 1e4 && i < sizeof suffixes / sizeof *suffixes; i++)
        if (fmod(value, suffixes[i].scale) == 0)
            return pool_format(pool, "%g%s", value / suffixes[i].scale, suffixes[i].symbol);
    return pool_format(pool, "%g", value);
}

/* The least x of any point that is above `after`, or infinity. */
static double next_x(const struct chart *chart, double after) {
    double next = INFINITY;
    for (const struct series *series = chart->series; series < chart->series + chart->series_count; series++)
        for (size_t i = 0; i < series->point_count; i++)
            if (series->points[i].x > after)
                next = fmin(next, series->points[i].x);
    return next;
}

/* The ticks are the values that were measured, as many as have room. */
static void set_measured_x(const struct plot *plot, bool logarithmic) {
    FILE *stream = plot->script->stream;
    const double least = logarithmic ? log(plot->x.least) : plot->x.least;
    const double most = logarithmic ? log(plot->x.most) : plot->x.most;
    const double margin = fmax(0.04 * (most - least), most > least ? 1e-6 * fabs(most) : 0.5 + 0.01 * fabs(most));
    fprintf(stream, "%sset xrange [%.15g:%.15g]\nset xtics (", logarithmic ? "set logscale x\n" : "",
            logarithmic ? exp(least - margin) : least - margin, logarithmic ? exp(most + margin) : most + margin);
    const double room = (most - least) * TICK_SPACING / (plot->frame.right - plot->frame.left);
    for (double x = plot->x.least; x <= plot->x.most;) {
        fprintf(stream, "%s%s %.15e", x > plot->x.least ? ", " : "",
                script_text(plot->script, tick_text(plot->script->pool, x)), x);
        x = next_x(plot->chart, fmax(x, logarithmic ? x * exp(room) : x + room));
    }
    fputs(")\nunset mxtics\n", stream);
}

/* Takes in at least two powers of ten, so that two ticks have a label. */
static void set_logarithmic(const struct plot *plot, char axis, struct span span, double scale) {
    double least = span.least / scale / 1.25;
    double most = span.most / scale * 1.25;
    if (floor(log10(most)) - ceil(log10(least)) < 1) {
        least = pow(10, floor(log10(least)));
        most = pow(10, ceil(log10(most)));
    }
    fprintf(plot->script->stream, "set logscale %c\nset %crange [%e:%e]\n", axis, axis, least, most);
}

static void draw_metg_marks(const struct plot *plot) {
    FILE *stream = plot->script->stream;
    fputs("set yrange [0:104]\nset ytics 0,25,100\n"
          "set arrow from graph 0,first 50 to graph 1,first 50 nohead linecolor '" FAINT_INK "' dashtype 2\n",
          stream);
    const struct chart *chart = plot->chart;
    for (const struct series *series = chart->series; series < chart->series + chart->series_count; series++) {
        const double x = series->metg_seconds / plot->x_axis.scale;
        if (series->metg_seconds < plot->x.least || series->metg_seconds > plot->x.most)
            continue;
        fprintf(stream, "set arrow from %e,0 to %e,50 nohead linecolor '%s' dashtype 3\n", x, x, series->look.colour);
        fprintf(stream, "set label '' at %e,50 front point pointtype 2 pointsize 1.1 linewidth 2 linecolor '%s'\n", x,
                series->look.colour);
    }
}

static void set_axes(struct plot *plot) {
    const struct chart *chart = plot->chart;
    struct script *script = plot->script;
    const bool log_y =
        chart->topic != TOPIC_METG && is_wide(plot->y, chart->topic == TOPIC_SCALING ? 3 : linear_y_ratio);
    const double typical_y = log_y ? fmin(plot->y.most, 100 * plot->y.least) : plot->y.most;
    plot->x_axis = axis_scale(script->pool, chart->x, 30 * plot->x.least, chart->emulated);
    plot->y_axis = axis_scale(script->pool, chart->y, typical_y, chart->emulated);
    fputs("set format '%g'\nset grid xtics ytics back linestyle 100\n", script->stream);
    if (chart->topic == TOPIC_METG) {
        set_logarithmic(plot, 'x', plot->x, plot->x_axis.scale);
        draw_metg_marks(plot);
    } else {
        set_measured_x(plot, chart->topic == TOPIC_SCALING || is_wide(plot->x, linear_x_ratio));
        if (log_y)
            set_logarithmic(plot, 'y', plot->y, plot->y_axis.scale);
        else
            fprintf(script->stream, "set yrange [0:%e]\n",
                    plot->y.most > 0 ? 1.06 * plot->y.most / plot->y_axis.scale : 1);
    }
    const struct frame *frame = &plot->frame;
    if (!chart->series_count)
        fputs("unset tics\nunset grid\n", script->stream);
    frame_write(frame, script, (frame->left + frame->right) / 2, frame->top + frame->inner_height + 42,
                chart->series_count ? plot->x_axis.label : "nothing was timed", "center");
    frame_write(frame, script, FRAME_MARGIN + 6, frame->top + frame->inner_height / 2, plot->y_axis.label,
                "center rotate by 90");
}

static const char *line_style(struct pool *pool, struct look look) {
    return pool_format(pool, "linecolor '%s' linewidth 1.6 dashtype %d", look.colour, look.dash);
}

static const char *point_style(struct pool *pool, struct look look) {
    return pool_format(pool, "pointtype %d pointsize 0.75", look.marker);
}

static void draw_legend(const struct plot *plot) {
    const struct chart *chart = plot->chart;
    const struct frame *frame = &plot->frame;
    struct script *script = plot->script;
    struct pool *pool = script->pool;
    const int x = frame->right + LEGEND_GAP;
    int y = frame->top + ROW_HEIGHT / 2;
    if (chart->topic == TOPIC_METG) {
        frame_write(frame, script, FRAME_WIDTH - FRAME_MARGIN, y, "× METG (50%)", "right textcolor '" FAINT_INK "'");
        y += ROW_HEIGHT;
    }
    for (size_t i = 0; i < chart->series_count; i++, y += ROW_HEIGHT) {
        const struct series *series = &chart->series[i];
        fprintf(script->stream, "set arrow from %s to %s nohead %s\nset label '' at %s front point %s linecolor '%s'\n",
                frame_place(frame, script, x, y), frame_place(frame, script, x + SAMPLE_WIDTH, y),
                line_style(pool, series->look), frame_place(frame, script, x + SAMPLE_WIDTH / 2, y),
                point_style(pool, series->look), series->look.colour);
        frame_write(frame, script, x + SAMPLE_WIDTH + 8, y, shortened(pool, series->label, LABEL_CHARACTERS), "");
        frame_write(frame, script, FRAME_WIDTH - FRAME_MARGIN, y, shortened(pool, series->figure, FIGURE_CHARACTERS),
                    "right");
    }
}

static int legend_width(struct pool *pool, const struct chart *chart) {
    size_t widest = 8;
    for (const struct series *series = chart->series; series < chart->series + chart->series_count; series++) {
        const size_t figure = character_count(shortened(pool, series->figure, FIGURE_CHARACTERS));
        const size_t width =
            character_count(shortened(pool, series->label, LABEL_CHARACTERS)) + (figure ? figure + 1 : 0);
        widest = width > widest ? width : widest;
    }
    return LEGEND_GAP + SAMPLE_WIDTH + 8 + (int)widest * CHARACTER_WIDTH + FRAME_MARGIN;
}

void script_draw_curves(struct script *script, const struct chart *chart) {
    const int legend_height = ((int)chart->series_count + 1) * ROW_HEIGHT;
    struct plot plot = {.script = script,
                        .chart = chart,
                        .frame = {.left = Y_AXIS_WIDTH,
                                  .right = FRAME_WIDTH - legend_width(script->pool, chart),
                                  .inner_height = legend_height > LEAST_HEIGHT ? legend_height : LEAST_HEIGHT}};
    find_spans(&plot);
    frame_draw(&plot.frame, script, chart);
    set_axes(&plot);
    draw_legend(&plot);

    /* Backwards, so that the first in the legend lies on top. */
    fputs("plot NaN", script->stream);
    for (size_t i = chart->series_count; i-- > 0;)
        fprintf(script->stream, ", '-' with linespoints %s %s", line_style(script->pool, chart->series[i].look),
                point_style(script->pool, chart->series[i].look));
    fputc('\n', script->stream);
    for (size_t i = chart->series_count; i-- > 0;) {
        const struct series *series = &chart->series[i];
        for (const struct point *point = series->points; point < series->points + series->point_count; point++)
            fprintf(script->stream, "%.15e %e\n", point->x / plot.x_axis.scale, point->y / plot.y_axis.scale);
        fputs("e\n", script->stream);
    }
}
