/* The Task Bench patterns against their definitions, written out point by point. */
#include <criterion/criterion.h>
#include <stdlib.h>

#include "procedures/delay/pattern.h"

static bool exists(enum delay_shape shape, struct pattern graph, int step, int point) {
    if (step < 0 || step >= graph.steps || point < 0 || point >= graph.points)
        return false;
    if (shape == DELAY_TREE)
        return point < 1 << step;
    const int index = point - (step + graph.points > graph.steps ? step + graph.points - graph.steps : 0);
    return shape != DELAY_DOM || (index >= 0 && index <= step && index < graph.steps - step);
}

/* How often task (step, point) reads `input` of the step before. Round a short ring, that may be more than once. */
static int reads(enum delay_shape shape, struct pattern graph, int step, int point, int input) {
    if (!exists(shape, graph, step, point) || !exists(shape, graph, step - 1, input))
        return 0;
    const int offset = input - point;
    switch (shape) {
    case DELAY_NO_COMM:
        return offset == 0;
    case DELAY_STENCIL_1D:
        return abs(offset) <= 1;
    case DELAY_STENCIL_1D_PERIODIC:
        return (offset == 0) + ((offset + 1) % graph.points == 0) + ((offset - 1) % graph.points == 0);
    case DELAY_DOM:
        return offset == 0 || offset == -1;
    case DELAY_TREE:
        return input == point / 2;
    case DELAY_FFT:
        return offset == 0 || abs(offset) == 1 << (step - 1) % graph.fft_levels;
    case DELAY_NEAREST:
        return graph.radix > 0 && offset >= -(graph.radix / 2) && offset <= (graph.radix - 1) / 2;
    default:
        return 1;
    }
}

static int occurrences(struct pattern graph, struct pattern_span span, int point) {
    int count = 0;
    for (int i = 0; i < span.count; i++)
        count += pattern_point(graph, span, i) == point;
    return count;
}

static void check_task(enum delay_shape shape, struct pattern graph, int step, int point) {
    const struct pattern_span inputs = pattern_inputs(shape, graph, step, point);
    const struct pattern_span readers = pattern_readers(shape, graph, step, point);
    int input_count = 0;
    int reader_count = 0;
    bool agree = true;
    for (int other = 0; other < graph.points; other++) {
        agree &= occurrences(graph, inputs, other) == reads(shape, graph, step, point, other);
        agree &= occurrences(graph, readers, other) == reads(shape, graph, step + 1, other, point);
        input_count += reads(shape, graph, step, point, other);
        reader_count += reads(shape, graph, step + 1, other, point);
    }
    /* The host looks for tasks with no inputs at the end of a row. */
    agree &= input_count != 0 || !exists(shape, graph, step, point + 1) ||
             pattern_inputs(shape, graph, step, point + 1).count == 0;
    if (!agree || inputs.count != input_count || readers.count != reader_count)
        cr_assert_fail("shape %d, %d points, %d steps, radix %d: task (%d, %d)", shape, graph.points, graph.steps,
                       graph.radix, step, point);
}

static void check_graph(enum delay_shape shape, struct pattern graph) {
    for (int step = 0; step < graph.steps; step++) {
        for (int point = 0; point < graph.points; point++) {
            if (exists(shape, graph, step, point) != occurrences(graph, pattern_row(shape, graph, step), point))
                cr_assert_fail("shape %d, %d points, %d steps: row %d", shape, graph.points, graph.steps, step);
            if (exists(shape, graph, step, point))
                check_task(shape, graph, step, point);
        }
    }
}

Test(patterns, match_their_definitions) {
    for (enum delay_shape shape = DELAY_NO_COMM; shape <= DELAY_NEAREST; shape++)
        for (int points = 1; points <= 17; points++)
            for (int steps = 1; steps <= 20; steps++)
                for (int radix = 0; radix <= (shape == DELAY_NEAREST ? 6 : 0); radix++)
                    check_graph(shape,
                                (struct pattern){points, steps, radix,
                                                 1 + (points > 2) + (points > 4) + (points > 8) + (points > 16)});
}
