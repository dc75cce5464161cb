/* The host side of nw. */
#include <stdlib.h>

#include "common/output_file.h"
#include "procedures/nw/reference.h"
#include "procedures/nw/traceback.h"

/* The reference takes up to 2 ns a cell, and may take 10 s. Of a larger batch it checks the first pairs. */
static const double REFERENCE_CELLS = 5e9;
static const double SAMPLE_CELLS = 1e9;

static const char *const off_or_on[] = {"off", "on", NULL};
static const char *const methods[] = {[NW_TILES] = "tiles", [NW_STRIPES] = "stripes", NULL};

/* clang-format off */
static const struct param nw_params[] = {
    {.name = "a", .summary = "a FASTA file, whose every record is aligned with every record of b", .type = PARAM_FILE},
    {.name = "b", .summary = "the other FASTA file", .type = PARAM_FILE},
    {.name = "size", .summary = "the length of Rodinia's two random sequences", .counts = {0, 1 << 27},
     .gpu_default = "16384", .cpu_default = "1000", .not_with = "a"},
    {.name = "matrix", .summary = "BLOSUM62, NUC.4.4, EDIT or a file in NCBI's format; by default to suit the input",
     .type = PARAM_FILE},
    {.name = "gap", .summary = "the cost of each gap position", .counts = {0, INT32_MAX}, .gpu_default = "10"},
    {.name = "out", .summary = "a file for each pair's score", .type = PARAM_FILE, .is_written = true},
    {.name = "alignment", .summary = "a FASTA file for the aligned pairs", .type = PARAM_FILE, .is_written = true},
    {.name = "prefetch", .summary = "copy the next stretch of input while this one is computed", .type = PARAM_CHOICE,
     .choices = off_or_on, .gpu_default = "off"},
    {.name = "warps", .summary = "warps to a tile: 1 or 4; by default to suit the input", .counts = {1, 4}},
    {.name = "lane-rows", .summary = "rows to a lane: 4, 8, 16 or 32; likewise", .counts = {4, 32}},
    {.name = "columns", .summary = "columns to a tile, a multiple of 128; likewise", .counts = {128, 4096}},
    {.name = "method", .summary = "by default stripes under plan where they are faster, and else tiles",
     .type = PARAM_CHOICE, .choices = methods},
};
/* clang-format on */

static bool validate(struct workload_case *spec, const swg_runtime_info *device, struct problem *problem) {
    struct params *params = &spec->params;
    struct nw_plan *plan = spec->input = calloc(1, sizeof *plan);
    if (!plan)
        return out_of_memory(problem);
    const struct nw_shape wanted = {.warps = (uint32_t)params_count(params, "warps"),
                                    .lane_rows = (uint32_t)params_count(params, "lane-rows"),
                                    .columns = (uint32_t)params_count(params, "columns")};
    const enum nw_method method = params_get(params, "method") ? params_choice(params, "method") : NW_FASTER_METHOD;
    const char *alignment = params_text(params, "alignment");
    if (!output_file_check(params_text(params, "out"), problem) || !output_file_check(alignment, problem) ||
        !nw_input_read(params, &plan->input, problem) ||
        !nw_plan_make(plan, method, wanted, alignment != NULL, device, problem))
        return false;
    params_default_count(params, "warps", plan->shape.warps);
    params_default_count(params, "lane-rows", plan->shape.lane_rows);
    params_default_count(params, "columns", plan->shape.columns);
    return true;
}

static void release(struct workload_case *spec) {
    if (spec->input)
        nw_plan_free(spec->input);
    free(spec->input);
}

static void compose(const struct workload_case *spec, struct recipe *recipe) {
    const struct nw_plan *plan = spec->input;
    const bool has_stripes = plan->stripes.use == NW_ONLY_STRIPES ||
                             (plan->stripes.use == NW_STRIPES_IF_EARLY && recipe->starts_nodes_early);
    const struct nw_shape shape = has_stripes ? plan->stripes.shape : plan->shape;
    recipe_add_folder(recipe, "procedures/nw/");
    recipe_add_procedure(recipe, has_stripes ? "NwStripe" : "NwTile");
    recipe->runs_graphs |= has_stripes;
    recipe->blocks = shape.blocks;
    recipe_define(recipe, "NW_WARPS=%u", shape.warps);
    /* The widest team sets the block. With five warps, that could hold only one of the other workloads' teams of four,
     * and their registers leave no room for a second block. */
    recipe_define(recipe, "NW_SPARE_WARPS=%u", recipe->is_shared && shape.warps > 1 ? shape.warps - 1 : 0);
    recipe_define(recipe, "NW_LANE_ROWS=%u", shape.lane_rows);
    recipe_define(recipe, "NW_COLUMNS=%u", shape.columns);
    recipe_define(recipe, "NW_SYMBOLS=%u", shape.symbols);
    recipe_define(recipe, "NW_GAIN_BYTES=%u", shape.gain_bytes);
    recipe_define(recipe, "NW_PREFETCH=%u", params_choice(&spec->params, "prefetch"));
}

static bool open_job(struct job *job, struct problem *problem) {
    const struct nw_plan *plan = job->spec->input;
    struct nw_state *state = job->state;
    state->scores = calloc(nw_pairs(&plan->input), sizeof *state->scores);
    return state->scores ? nw_plan_upload(plan, job, &state->args, problem) : out_of_memory(problem);
}

static void close_job(struct job *job) {
    struct nw_state *state = job->state;
    free(state->scores);
    free(state->expected);
}

static int longer_first(const void *left, const void *right, void *records) {
    const uint32_t left_length = ((const struct nw_record *)records)[*(const uint32_t *)left].length;
    const uint32_t right_length = ((const struct nw_record *)records)[*(const uint32_t *)right].length;
    return (left_length < right_length) - (left_length > right_length);
}

static uint32_t *by_falling_length(struct nw_record *records, uint32_t count) {
    uint32_t *order = calloc(count, sizeof *order);
    if (!order)
        return NULL;
    for (uint32_t i = 0; i < count; i++)
        order[i] = i;
    qsort_r(order, count, sizeof *order, longer_first, records);
    return order;
}

/* Each pair's first tile. Long pairs go first, since the run lasts at least as long as they do. */
static bool push_pairs(const struct job *job, swg_program *program, struct problem *problem) {
    const struct nw_plan *plan = job->spec->input;
    const uint32_t b_count = plan->args.b.count;
    uint32_t *a_order = by_falling_length(plan->a_records, plan->args.a.count);
    uint32_t *b_order = by_falling_length(plan->b_records, b_count);
    struct nw_tile *tiles = calloc(b_count, sizeof *tiles);
    bool pushed = a_order && b_order && tiles;
    if (!pushed)
        out_of_memory(problem);
    for (size_t a = 0; pushed && a < plan->args.a.count; a++) {
        for (size_t b = 0; b < b_count; b++)
            tiles[b] = (struct nw_tile){.a = a_order[a], .b = b_order[b]};
        pushed = succeeded(swg_program_push(program, job->first_procedure, tiles, sizeof *tiles, b_count), problem);
    }
    free(a_order);
    free(b_order);
    free(tiles);
    return pushed;
}

static bool load(struct job *job, swg_program *program, struct problem *problem) {
    const struct nw_state *state = job->state;
    if (job->runs_graphs)
        return nw_plan_load_graph(job, program, problem);
    return succeeded(swg_program_set_args(program, job->first_procedure, &state->args, sizeof state->args), problem) &&
           push_pairs(job, program, problem);
}

static bool reset(struct job *job, swg_program *program, struct problem *problem) {
    (void)program;
    return nw_plan_clear(job, &((const struct nw_state *)job->state)->args, problem);
}

static bool collect(struct job *job, swg_program *program, struct answer *answer, struct problem *problem) {
    (void)program;
    const struct nw_input *input = &((const struct nw_plan *)job->spec->input)->input;
    const struct nw_state *state = job->state;
    const size_t pairs = nw_pairs(input);
    if (!succeeded(swg_runtime_download(job->runtime, state->scores, state->args.scores, pairs * sizeof *state->scores),
                   problem))
        return false;
    int64_t sum = 0;
    for (size_t pair = 0; pair < pairs; pair++)
        sum += state->scores[pair];
    *answer = (struct answer){
        .fields = {{.name = "pairs", .integer = (int64_t)pairs},
                   {.name = "score", .integer = sum},
                   {.name = "matrix", .text = input->scoring.name}},
        .work = nw_cells(input),
    };
    return true;
}

/* Leaves state->expected NULL if there is no memory. */
static void find_expected(const struct nw_input *input, struct nw_state *state) {
    int32_t *row = calloc((size_t)input->b.longest + 1, sizeof *row);
    state->expected = row ? calloc(nw_pairs(input), sizeof *state->expected) : NULL;
    double cells_left = nw_cells(input) <= REFERENCE_CELLS ? REFERENCE_CELLS : SAMPLE_CELLS;
    for (; state->expected && state->checked < nw_pairs(input); state->checked++) {
        const struct nw_sequence a = input->a.each[state->checked / input->b.fasta.count];
        const struct nw_sequence b = input->b.each[state->checked % input->b.fasta.count];
        cells_left -= (double)a.length * b.length;
        if (cells_left < 0)
            break;
        state->expected[state->checked] = nw_reference_score(input, a, b, row);
    }
    free(row);
}

static enum verdict verify(struct job *job, struct problem *remark) {
    const struct nw_input *input = &((const struct nw_plan *)job->spec->input)->input;
    struct nw_state *state = job->state;
    if (!state->expected)
        find_expected(input, state);
    if (!state->expected) {
        out_of_memory(remark);
        return VERDICT_SKIPPED;
    }
    for (size_t pair = 0; pair < state->checked; pair++) {
        if (state->scores[pair] != state->expected[pair]) {
            refuse(remark, "the score of record %zu of a and record %zu of b is %d, not %d",
                   pair / input->b.fasta.count + 1, pair % input->b.fasta.count + 1, state->scores[pair],
                   state->expected[pair]);
            return VERDICT_FAILED;
        }
    }
    if (state->checked == nw_pairs(input))
        return VERDICT_PASSED;
    problem_append(remark, "%.3g cells are too many to check on the host", nw_cells(input));
    if (state->checked > 0)
        problem_append(remark, "; the first %zu pairs are right", state->checked);
    return VERDICT_SKIPPED;
}

static bool write_scores(const struct job *job, FILE *stream, struct problem *problem) {
    (void)problem;
    const struct nw_input *input = &((const struct nw_plan *)job->spec->input)->input;
    const struct nw_state *state = job->state;
    fputs("a\tb\ta_length\tb_length\tscore\n", stream);
    for (size_t pair = 0; pair < nw_pairs(input); pair++) {
        const struct fasta_record *a = &input->a.fasta.records[pair / input->b.fasta.count];
        const struct fasta_record *b = &input->b.fasta.records[pair % input->b.fasta.count];
        fprintf(stream, "%s\t%s\t%zu\t%zu\t%d\n", a->name, b->name, a->length, b->length, state->scores[pair]);
    }
    return true;
}

static bool save_file(const struct job *job, const char *parameter,
                      bool (*write)(const struct job *, FILE *, struct problem *), struct problem *problem) {
    const char *path = params_text(&job->spec->params, parameter);
    if (!path)
        return true;
    struct output_file file;
    if (!output_file_open(&file, path, problem))
        return false;
    if (write(job, file.stream, problem))
        return output_file_commit(&file, problem);
    swg_output_discard(&file);
    return false;
}

static bool save(struct job *job, struct problem *problem) {
    return save_file(job, "out", write_scores, problem) && save_file(job, "alignment", nw_write_alignments, problem);
}

const struct workload nw_workload = {
    .name = "nw",
    .summary = "Needleman-Wunsch global alignment: a wavefront of tiles or stripes, for one pair or a batch",
    .params = {nw_params, sizeof nw_params / sizeof *nw_params},
    .default_policy = "plan",
    .rate_unit = "cells/s",
    .state_bytes = sizeof(struct nw_state),
    .validate = validate,
    .release = release,
    .compose = compose,
    .open = open_job,
    .load = load,
    .reset = reset,
    .collect = collect,
    .verify = verify,
    .save = save,
    .close = close_job,
};
