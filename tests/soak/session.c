#include "tests/soak/session.h"

#include <inttypes.h>

#ifdef SWG_CUDA_HOME
#include <cuda_runtime_api.h>
#endif

bool station_open(struct station *station, swg_backend backend, struct problem *problem) {
    *station = (struct station){.info.size = sizeof station->info};
    const swg_runtime_config config = {.size = sizeof config, .backend = backend};
    if (!succeeded(swg_runtime_create(&config, &station->runtime), problem) ||
        !succeeded(swg_runtime_get_info(station->runtime, &station->info), problem))
        return false;
#ifdef SWG_CUDA_HOME
    cudaStream_t stream = NULL;
    if (!is_emulated(station) && cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking) != cudaSuccess)
        return refuse(problem, "cannot create a stream");
    station->stream = stream;
#endif
    return succeeded(swg_runtime_alloc(station->runtime, MOST_NODES * sizeof(uint32_t), &station->counters), problem) &&
           succeeded(swg_runtime_alloc(station->runtime, MOST_NODES * sizeof(uint32_t), &station->trails), problem);
}

void station_close(struct station *station) {
    if (station->runtime == NULL)
        return;
#ifdef SWG_CUDA_HOME
    if (station->stream != NULL)
        (void)cudaStreamDestroy(station->stream);
#endif
    swg_runtime_free(station->runtime, station->counters);
    swg_runtime_free(station->runtime, station->trails);
    swg_runtime_destroy(station->runtime);
}

static void draw_shape(struct session *session, struct dice *dice) {
    swg_program_config *config = &session->config;
    const uint32_t multiprocessors = (uint32_t)session->station->info.multiprocessors;
    const uint32_t roomy = is_emulated(session->station) ? 1 << 15 : 1 << 22;
    config->queue_capacity = one_in(dice, 4) ? roll_size(dice, 4, TINY_QUEUE) : roll_size(dice, roomy / 64, roomy);
    if (one_in(dice, 3))
        config->deque_capacity = (uint32_t)roll_size(dice, 1, 12);
    /* Any program has room for a block on each multiprocessor. The default may be several. */
    if (!one_in(dice, 3))
        config->blocks = (uint32_t)roll_size(dice, 1, multiprocessors);
    if (session->recipe->leaves_room)
        config->free_multiprocessors = (uint32_t)roll_size(dice, 1, multiprocessors - 1);
    if (session->recipe->serves)
        config->service_capacity = (uint32_t)roll_size(dice, 1, 4096);
}

/* Runs take about as long on one block as on all, and with tiny deques as without. */
static void size_runs(struct session *session, bool are_long) {
    const bool emulated = is_emulated(session->station);
    const uint64_t per_block = (emulated ? 256U : 512U) << (session->recipe->teams == TEAMS_TREE ? 4 : 0);
    const uint64_t most = per_block * session->info.blocks / (session->config.deque_capacity != 0 ? 4 : 1);
    session->least_tasks = 1;
    session->most_tasks = most < MOST_NODES ? most : MOST_NODES;
    if (are_long) {
        session->most_tasks = emulated ? 1 << 15 : UINT64_C(1) << 33;
        session->least_tasks = session->most_tasks >> 8;
    }
    /* A task stages up to two things. Beyond TINY_QUEUE, a policy's rings and the side queues get only a part. */
    const uint64_t capacity = session->info.queue_capacity;
    const uint64_t whole = (capacity < TINY_QUEUE ? capacity : TINY_QUEUE) / 2;
    session->sure_to_fit = are_long ? session->most_tasks : whole > capacity / 32 ? whole : capacity / 32;
}

bool session_open(struct session *session, const struct station *station, const struct recipe *recipe,
                  struct dice *dice, struct problem *problem) {
    const char *define = NULL;
    *session = (struct session){.station = station,
                                .recipe = recipe,
                                .config = recipe_config(recipe, &define),
                                .info.size = sizeof session->info};
    if (dice != NULL)
        draw_shape(session, dice);
    if (recipe_is_neighbour(recipe))
        session->config.blocks = (uint32_t)station->info.multiprocessors;
    const swg_status status = swg_program_create(station->runtime, &session->config, &session->program);
    session->config.defines = NULL;
    if (!succeeded(status, problem) || !succeeded(swg_program_get_info(session->program, &session->info), problem))
        return false;
    size_runs(session, dice == NULL);
    return true;
}

void session_close(struct session *session) { swg_program_destroy(session->program); }

void session_describe(const struct session *session, struct problem *problem) {
    const swg_program_config *config = &session->config;
    problem_append(problem,
                   "\n  program: %s, %s, queue_capacity %" PRIu64 ", deque_capacity %u, service_capacity %u, "
                   "free_multiprocessors %u, %u blocks of %u threads",
                   config->policy, session->recipe->teams == TEAMS_TREE ? "Tree" : session->recipe->widths_define,
                   config->queue_capacity, config->deque_capacity, config->service_capacity,
                   config->free_multiprocessors, session->info.blocks, session->info.block_threads);
}
