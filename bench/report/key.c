#include "bench/report/key.h"

#include "bench/results/text.h"

enum {
    GAP = 20,
    SAMPLE_WIDTH = 30,
    LABEL_INDENT = SAMPLE_WIDTH + 8,
    ROW_HEIGHT = 19,
    LABEL_CHARACTERS = 68,
    FIGURE_CHARACTERS = 13,
    MOST_WIDTH_BESIDE = 240,
};

static const char metg_heading[] = "× METG (50%)";

const char *line_style(struct pool *pool, struct look look) {
    return pool_format(pool, "linecolor '%s' linewidth 1.6 dashtype %d", look.colour, look.dash);
}

const char *point_style(struct pool *pool, struct look look) {
    return pool_format(pool, "pointtype %d pointsize 0.75", look.marker);
}

static int text_width(const char *text, size_t most_characters) {
    const size_t count = character_count(text);
    return (int)(count < most_characters ? count : most_characters) * CHARACTER_WIDTH;
}

static int key_width(const struct chart *chart) {
    int widest = 8 * CHARACTER_WIDTH;
    for (const struct series *series = chart->series; series < chart->series + chart->series_count; series++) {
        const int figure = *series->figure ? GAP + text_width(series->figure, FIGURE_CHARACTERS) : 0;
        const int width = text_width(series->label, LABEL_CHARACTERS) + figure;
        widest = width > widest ? width : widest;
    }
    return LABEL_INDENT + widest;
}

void key_make_room(struct frame *frame, const struct chart *chart) {
    const int height = ((int)chart->series_count + (chart->topic == TOPIC_METG)) * ROW_HEIGHT;
    const bool beside = key_width(chart) <= MOST_WIDTH_BESIDE && height <= frame->inner_height;
    frame->right = FRAME_WIDTH - FRAME_MARGIN - GAP - (beside ? key_width(chart) : 0);
    frame->key_height = beside ? 0 : height + ROW_HEIGHT / 2;
}

void key_draw(const struct frame *frame, struct script *script, const struct chart *chart) {
    struct pool *pool = script->pool;
    const int left = frame->key_height ? frame->left : frame->right + GAP;
    const int right = left + key_width(chart);
    int y = frame->top + (frame->key_height ? frame->inner_height + X_AXIS_HEIGHT : 0) + ROW_HEIGHT / 2;
    if (chart->topic == TOPIC_METG) {
        frame_write(frame, script, right, y, metg_heading, "right textcolor '" FAINT_INK "'");
        y += ROW_HEIGHT;
    }
    for (size_t i = 0; i < chart->series_count; i++, y += ROW_HEIGHT) {
        const struct series *series = &chart->series[i];
        fprintf(script->stream, "set arrow from %s to %s nohead %s\n", frame_place(frame, script, left, y),
                frame_place(frame, script, left + SAMPLE_WIDTH, y), line_style(pool, series->look));
        fprintf(script->stream, "set label '' at %s front point %s linecolor '%s'\n",
                frame_place(frame, script, left + SAMPLE_WIDTH / 2, y), point_style(pool, series->look),
                series->look.colour);
        frame_write(frame, script, left + LABEL_INDENT, y, shortened(pool, series->label, LABEL_CHARACTERS), "");
        if (*series->figure)
            frame_write(frame, script, right, y, shortened(pool, series->figure, FIGURE_CHARACTERS), "right");
    }
}
