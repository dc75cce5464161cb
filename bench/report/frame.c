#include "bench/report/frame.h"

#include <string.h>

#include "bench/results/text.h"

enum {
    TITLE_HEIGHT = 44,
    LINE_HEIGHT = 16,
    TITLE_CHARACTERS = 76,
    LINE_CHARACTERS = 108,
    AXIS_CHARACTERS = 48,
    MOST_LINES = 4, /* of one paragraph */
};

struct line {
    const char *text;
    const char *ink;
};

struct lines {
    struct line all[MOST_LINES * MOST_NOTES];
    int count;
};

/* Breaks at spaces. What does not fit is shortened. */
static void add_paragraph(struct lines *lines, struct pool *pool, const char *text, const char *ink) {
    for (int row = 1; *text; row++) {
        size_t size = strlen(text);
        if (size > LINE_CHARACTERS && row < MOST_LINES) {
            const char *space = memrchr(text, ' ', LINE_CHARACTERS);
            size = space ? (size_t)(space - text) : strcspn(text, " ");
        }
        lines->all[lines->count++] =
            (struct line){shortened(pool, pool_format(pool, "%.*s", (int)size, text), LINE_CHARACTERS), ink};
        text += size + (text[size] == ' ');
    }
}

const char *frame_place(const struct frame *frame, struct script *script, int x, int y) {
    return pool_format(script->pool, "screen %.5f,%.5f", (double)x / FRAME_WIDTH, 1 - (double)y / frame->height);
}

void frame_write(const struct frame *frame, struct script *script, int x, int y, const char *text, const char *style) {
    fprintf(script->stream, "set label %s at %s %s\n", script_text(script, text), frame_place(frame, script, x, y),
            style);
}

void frame_label_x(const struct frame *frame, struct script *script, const char *text) {
    frame_write(frame, script, (frame->left + frame->right) / 2, frame->top + frame->inner_height + 38, text, "center");
}

static void write_lines(const struct frame *frame, struct script *script, const struct lines *lines, int top) {
    for (int i = 0; i < lines->count; i++)
        frame_write(frame, script, FRAME_MARGIN, top + i * LINE_HEIGHT, lines->all[i].text,
                    pool_format(script->pool, "font ',12' textcolor '%s'", lines->all[i].ink));
}

void frame_draw(struct frame *frame, struct script *script, const struct chart *chart) {
    struct pool *pool = script->pool;
    struct lines headings = {0};
    add_paragraph(&headings, pool, chart->settings, FAINT_INK);
    if (chart->emulated)
        add_paragraph(&headings, pool, "CPU back end: times are emulated and say nothing about a GPU", ALARM_INK);
    else
        add_paragraph(&headings, pool, chart->device, FAINT_INK);
    struct lines notes = {0};
    for (size_t i = 0; i < chart->note_count; i++)
        add_paragraph(&notes, pool, chart->notes[i].text, chart->notes[i].is_failure ? ALARM_INK : FAINT_INK);

    frame->top = TITLE_HEIGHT + headings.count * LINE_HEIGHT + 8;
    const int bottom = frame->top + frame->inner_height;
    const int notes_top = bottom + X_AXIS_HEIGHT + frame->key_height;
    frame->height = notes_top + notes.count * LINE_HEIGHT + 6;
    fprintf(script->stream,
            "set terminal svg size %d,%d font 'Helvetica,13' noenhanced background '#ffffff'\n"
            "set lmargin at screen %.5f\nset rmargin at screen %.5f\n"
            "set tmargin at screen %.5f\nset bmargin at screen %.5f\n"
            "set border 3 linecolor '" FAINT_INK "'\n"
            "set tics out nomirror scale 0.5,0.25 textcolor '" INK "'\n"
            "set xtics offset 0,0.35\nset ytics offset 0.4,0\n"
            "set style line 100 linecolor '#e4e4e4' linewidth 1\n"
            "unset key\n",
            FRAME_WIDTH, frame->height, (double)frame->left / FRAME_WIDTH, (double)frame->right / FRAME_WIDTH,
            1 - (double)frame->top / frame->height, 1 - (double)bottom / frame->height);
    frame_write(frame, script, FRAME_MARGIN, 22, shortened(pool, chart->title, TITLE_CHARACTERS),
                "font 'Helvetica Bold,15' textcolor '" INK "'");
    write_lines(frame, script, &headings, TITLE_HEIGHT - 2);
    write_lines(frame, script, &notes, notes_top + 6);
}

struct scaled_axis axis_scale(struct pool *pool, struct axis axis, double typical_value, bool emulated) {
    if (!axis.unit)
        return (struct scaled_axis){1, shortened(pool, axis.name, AXIS_CHARACTERS)};
    const struct prefix prefix = prefix_for(typical_value);
    const char *label =
        pool_format(pool, "%s%s (%s%s)", emulated ? "emulated " : "", axis.name, prefix.symbol, axis.unit);
    return (struct scaled_axis){prefix.scale, shortened(pool, label, AXIS_CHARACTERS)};
}
