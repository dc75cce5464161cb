/* The host side of store. */
#include "procedures/workload.h"

#include <inttypes.h>
#include <stdlib.h>

#include "procedures/store/state.h"

enum {
    MOST_PER_THREAD = 32,
    GUARD_WORDS = STORE_WIDTH * MOST_PER_THREAD, /* as far as an unguarded last tile would reach */
    CHUNK_WORDS = 1 << 20,
    QUEUED_TASK_BYTES = 16,
};

static const char *const algorithms[] = {[STORE_DIRECT] = "direct",
                                         [STORE_VECTORIZE] = "vectorize",
                                         [STORE_TRANSPOSE] = "transpose",
                                         [STORE_WARP_TRANSPOSE] = "warp-transpose",
                                         [STORE_WARP_TRANSPOSE_TIMESLICED] = "warp-transpose-timesliced",
                                         NULL};

/* clang-format off */
static const struct param store_params[] = {
    {.name = "items", .summary = "4-byte values to write", .counts = {0, UINT64_C(1) << 38},
     .gpu_default = "256Mi", .cpu_default = "100k"},
    {.name = "algorithm", .summary = "of cub::BlockStore", .type = PARAM_CHOICE, .choices = algorithms,
     .gpu_default = "warp-transpose"},
    {.name = "per-thread", .summary = "values in each thread's registers", .counts = {1, MOST_PER_THREAD},
     .gpu_default = "8"},
    {.name = "offset", .summary = "values between an aligned address and the first", .counts = {0, UINT32_MAX},
     .gpu_default = "0"},
};
/* clang-format on */

static uint64_t tile_items(const struct params *params) { return STORE_WIDTH * params_count(params, "per-thread"); }

static uint64_t buffer_words(const struct params *params) {
    return GUARD_WORDS + params_count(params, "offset") + params_count(params, "items") + GUARD_WORDS;
}

static bool validate(struct workload_case *spec, const swg_runtime_info *device, struct problem *problem) {
    const uint64_t tasks = params_count(&spec->params, "items") / tile_items(&spec->params) + 1;
    return job_fits((double)(buffer_words(&spec->params) * sizeof(uint32_t) + tasks * QUEUED_TASK_BYTES), device,
                    problem);
}

static bool is_flat(const struct workload_case *spec) {
    (void)spec;
    return true;
}

static void compose(const struct workload_case *spec, struct recipe *recipe) {
    recipe_add_folder(recipe, "procedures/store/");
    recipe_add_procedure(recipe, "StoreTile");
    recipe_define(recipe, "STORE_VARIANT=%u", params_choice(&spec->params, "algorithm"));
    recipe_define(recipe, "STORE_PER_THREAD=%" PRIu64, params_count(&spec->params, "per-thread"));
}

static bool open_job(struct job *job, struct problem *problem) {
    struct store_state *state = job->state;
    const struct params *params = &job->spec->params;
    state->chunk = malloc(CHUNK_WORDS * sizeof *state->chunk);
    if (!state->chunk)
        return out_of_memory(problem);
    state->buffer_words = buffer_words(params);
    if (!job_alloc(job, state->buffer_words * sizeof *state->buffer, &state->buffer, problem))
        return false;
    state->args = (struct store_args){
        .destination = state->buffer + GUARD_WORDS + params_count(params, "offset"),
        .items = params_count(params, "items"),
        .key = store_value(0x9e3779b1U, job->seed),
    };
    return true;
}

static bool load(struct job *job, swg_program *program, struct problem *problem) {
    const struct store_state *state = job->state;
    const uint64_t step = tile_items(&job->spec->params);
    swg_status status = swg_program_set_args(program, job->first_procedure, &state->args, sizeof state->args);
    for (struct store_payload tile = {0}; tile.first < state->args.items && status == SWG_OK; tile.first += step)
        status = swg_program_push(program, job->first_procedure, &tile, sizeof tile, 1);
    return succeeded(status, problem);
}

static bool reset(struct job *job, swg_program *program, struct problem *problem) {
    (void)program;
    const struct store_state *state = job->state;
    return succeeded(swg_runtime_zero(job->runtime, state->buffer, state->buffer_words * sizeof *state->buffer),
                     problem);
}

static bool collect(struct job *job, swg_program *program, struct answer *answer, struct problem *problem) {
    struct store_state *state = job->state;
    uint64_t *stored = &state->items_stored;
    state->filled = !program;
    *stored = state->args.items;
    if (program && !succeeded(swg_program_get_totals(program, job->first_procedure, stored, sizeof *stored), problem))
        return false;
    *answer = (struct answer){
        .fields = {{.name = "items", .integer = (int64_t)*stored}},
        .work = (double)(*stored * sizeof(uint32_t)),
    };
    return true;
}

/* For a word before the destination the unsigned index wraps round, and so is out of range too. */
static uint32_t expected_word(const struct store_state *state, uint64_t index) {
    if (index >= state->args.items)
        return 0;
    return state->filled ? STORE_FILL_BYTE * 0x01010101U : store_value(state->args.key, index);
}

static bool chunk_matches(struct job *job, uint64_t start, struct problem *remark) {
    const struct store_state *state = job->state;
    const uint64_t words = state->buffer_words - start < CHUNK_WORDS ? state->buffer_words - start : CHUNK_WORDS;
    if (!succeeded(swg_runtime_download(job->runtime, state->chunk, state->buffer + start, words * sizeof(uint32_t)),
                   remark))
        return false;
    uint64_t index = start - (uint64_t)(state->args.destination - state->buffer);
    for (uint64_t i = 0; i < words; i++, index++)
        if (state->chunk[i] != expected_word(state, index))
            return refuse(remark, "%s %" PRId64 " is 0x%08" PRIx32 ", not 0x%08" PRIx32,
                          index < state->args.items ? "item" : "the guard word at", (int64_t)index, state->chunk[i],
                          expected_word(state, index));
    return true;
}

static enum verdict verify(struct job *job, struct problem *remark) {
    const struct store_state *state = job->state;
    bool right = true;
    for (uint64_t start = 0; right && start < state->buffer_words; start += CHUNK_WORDS)
        right = chunk_matches(job, start, remark);
    right = right && count_matches("items", state->items_stored, state->args.items, remark);
    return right ? VERDICT_PASSED : VERDICT_FAILED;
}

static void close_job(struct job *job) {
    struct store_state *state = job->state;
    free(state->chunk);
}

const struct workload store_workload = {
    .name = "store",
    .summary = "block tasks that write values from their registers through cub::BlockStore",
    .params = {store_params, sizeof store_params / sizeof *store_params},
    .default_policy = "steal",
    .rate_unit = "B/s",
    .state_bytes = sizeof(struct store_state),
    .validate = validate,
    .is_flat = is_flat,
    .compose = compose,
    .open = open_job,
    .load = load,
    .reset = reset,
    .collect = collect,
    .verify = verify,
    .close = close_job,
};
