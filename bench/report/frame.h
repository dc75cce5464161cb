/* What all plots have: the canvas, the headings above and the notes below. gnuplot does not know how wide the texts are
 * (see script.h), so all is placed here, in pixels from the top left. */
#ifndef BENCH_REPORT_FRAME_H
#define BENCH_REPORT_FRAME_H

#include "bench/report/script.h"

enum { FRAME_WIDTH = 720, FRAME_MARGIN = 14, CHARACTER_WIDTH = 7, X_AXIS_HEIGHT = 52 };

#define INK "#222222"
#define FAINT_INK "#595959"
#define ALARM_INK "#b00020"

struct frame {
    int left, right, inner_height; /* of the area inside the axes */
    int key_height;                /* room between the x axis and the notes */
    int top, height;               /* set by frame_draw */
};

void frame_draw(struct frame *frame, struct script *script, const struct chart *chart);

/* "screen 0.1,0.9" */
const char *frame_place(const struct frame *frame, struct script *script, int x, int y);
/* `style` is the rest of a `set label` command. */
void frame_write(const struct frame *frame, struct script *script, int x, int y, const char *text, const char *style);

void frame_label_x(const struct frame *frame, struct script *script, const char *text);

/* An axis whose figures are divided by `scale`. */
struct scaled_axis {
    double scale;
    const char *label; /* "rate (Gtasks/s)" */
};

struct scaled_axis axis_scale(struct pool *pool, struct axis axis, double typical_value, bool emulated);

#endif
