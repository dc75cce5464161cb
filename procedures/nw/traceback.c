#include "procedures/nw/traceback.h"

#include <stdlib.h>
#include <string.h>

#include "procedures/nw/reference.h"

enum { FASTA_LINE = 60 };

static uint32_t least(uint32_t a, uint32_t b) { return a < b ? a : b; }

/* A tile's place along a or along b. */
struct span {
    const struct nw_side *side;
    struct nw_record record;
    uint32_t tile;
    uint32_t first; /* the residues before the tile */
    uint32_t length;
};

static struct span span_of(const struct nw_side *side, struct nw_record record, uint32_t tile, uint32_t edge) {
    return (struct span){side, record, tile, tile * edge, least(record.length - tile * edge, edge)};
}

static bool read_border(const struct job *job, struct span along, struct span across, int32_t *cells,
                        struct problem *problem) {
    const struct nw_plan *plan = job->spec->input;
    memset(cells, 0, (along.length + 1) * sizeof *cells);
    if (across.tile > 0 && along.length > 0) {
        const int32_t *line =
            along.side->borders + nw_border_line(across.record, across.tile - 1, true) * along.side->padded_length;
        const size_t has_corner = along.first > 0;
        if (!succeeded(swg_runtime_download(job->runtime, cells + 1 - has_corner,
                                            line + along.record.start + along.first - has_corner,
                                            (along.length + has_corner) * sizeof *cells),
                       problem))
            return false;
    }
    for (uint32_t i = 0; i <= along.length; i++) /* from G to H */
        cells[i] = (int32_t)(cells[i] - (int64_t)plan->input.gap * (across.first + along.first + i));
    return true;
}

bool nw_read_borders(const struct job *job, struct nw_tile tile, int32_t *north, int32_t *west,
                     struct problem *problem) {
    const struct nw_plan *plan = job->spec->input;
    const struct nw_args *args = &((const struct nw_state *)job->state)->args;
    const struct span a = span_of(&args->a, plan->a_records[tile.a], tile.row, nw_tile_rows(plan->shape));
    const struct span b = span_of(&args->b, plan->b_records[tile.b], tile.column, plan->shape.columns);
    return read_border(job, b, a, north, problem) && read_border(job, a, b, west, problem);
}

/* The way back from a pair's last cell. */
struct path {
    const struct job *job;
    const struct nw_plan *plan;
    int32_t *cells; /* room for a tile with its borders */
    int32_t *west;
    char *a_text, *b_text; /* filled from the end */
    uint32_t a, b;         /* records */
    uint32_t i, j;         /* the cell that it has reached */
    size_t start;          /* of the texts */
    int64_t score;
};

static void step_back(struct path *path, bool along_a, bool along_b) {
    const struct nw_input *input = &path->plan->input;
    path->i -= along_a;
    path->j -= along_b;
    path->start--;
    path->a_text[path->start] = (char)(along_a ? input->a.fasta.records[path->a].residues[path->i] : '-');
    path->b_text[path->start] = (char)(along_b ? input->b.fasta.records[path->b].residues[path->j] : '-');
    path->score +=
        along_a && along_b
            ? input->scoring.scores[input->a.each[path->a].indices[path->i]][input->b.each[path->b].indices[path->j]]
            : -input->gap;
}

static bool cross_tile(struct path *path, struct problem *problem) {
    const struct nw_input *input = &path->plan->input;
    const struct nw_shape shape = path->plan->shape;
    const struct nw_tile tile = {path->a, path->b, (path->i - 1) / nw_tile_rows(shape), (path->j - 1) / shape.columns};
    if (!nw_read_borders(path->job, tile, path->cells, path->west, problem))
        return false;

    const uint32_t top = tile.row * nw_tile_rows(shape);
    const uint32_t left = tile.column * shape.columns;
    const uint8_t *a = input->a.each[path->a].indices + top;
    const struct nw_sequence b = {input->b.each[path->b].indices + left, path->j - left};
    const size_t stride = b.length + 1;
    for (size_t i = 0; i < path->i - top; i++)
        nw_next_row(input, a[i], b, path->west[i + 1], path->cells + i * stride, path->cells + (i + 1) * stride);

    while (path->i > top && path->j > left) {
        const int32_t *here = path->cells + (path->i - top) * stride + (path->j - left);
        const int32_t *above = here - stride;
        const bool pairs =
            *here == above[-1] + input->scoring.scores[a[path->i - top - 1]][b.indices[path->j - left - 1]];
        const bool from_above = *here == *above - input->gap;
        step_back(path, pairs || from_above, pairs || !from_above);
    }
    return true;
}

static void write_record(FILE *stream, const char *name, const char *other, int64_t score, const char *text,
                         size_t length) {
    fprintf(stream, ">%s against=%s score=%jd\n", name, other, (intmax_t)score);
    for (size_t done = 0; done < length; done += FASTA_LINE)
        fprintf(stream, "%.*s\n", (int)(length - done < FASTA_LINE ? length - done : FASTA_LINE), text + done);
}

static bool write_pair(struct path path, int32_t score, FILE *stream, struct problem *problem) {
    const struct fasta_record *a = &path.plan->input.a.fasta.records[path.a];
    const struct fasta_record *b = &path.plan->input.b.fasta.records[path.b];
    const size_t end = a->length + b->length;
    path.i = (uint32_t)a->length;
    path.j = (uint32_t)b->length;
    path.start = end;
    while (path.i > 0 && path.j > 0)
        if (!cross_tile(&path, problem))
            return false;
    while (path.i > 0 || path.j > 0)
        step_back(&path, path.i > 0, path.j > 0);
    if (path.score != score) {
        refuse(problem, "the alignment of %s and %s scores %jd, not %d", a->name, b->name, (intmax_t)path.score, score);
        problem->status = SWG_ERROR_TASK;
        return false;
    }
    write_record(stream, a->name, b->name, score, path.a_text + path.start, end - path.start);
    write_record(stream, b->name, a->name, score, path.b_text + path.start, end - path.start);
    return true;
}

bool nw_write_alignments(const struct job *job, FILE *stream, struct problem *problem) {
    const struct nw_plan *plan = job->spec->input;
    const struct nw_state *state = job->state;
    const size_t rows = nw_tile_rows(plan->shape) + 1;
    const size_t longest_text = (size_t)plan->input.a.longest + plan->input.b.longest + 1;
    struct path path = {.job = job,
                        .plan = plan,
                        .cells = malloc(rows * (plan->shape.columns + 1) * sizeof(int32_t)),
                        .west = malloc(rows * sizeof(int32_t)),
                        .a_text = malloc(longest_text),
                        .b_text = malloc(longest_text)};
    bool written = path.cells && path.west && path.a_text && path.b_text;
    if (!written)
        out_of_memory(problem);
    for (size_t pair = 0; written && pair < nw_pairs(&plan->input); pair++) {
        path.a = (uint32_t)(pair / plan->args.b.count);
        path.b = (uint32_t)(pair % plan->args.b.count);
        written = write_pair(path, state->scores[pair], stream, problem);
    }
    free(path.cells);
    free(path.west);
    free(path.a_text);
    free(path.b_text);
    return written;
}
