// bfs level by level, and sssp by near-far, in one cooperative kernel with a block on each multiprocessor.
#include "bench/baselines/peer.h"

#include <algorithm>

#include "bench/baselines/textbook_paths.cuh"

extern "C" {
#include "common/os/clock.h"
#include "procedures/paths/state.h"
}

namespace {

using near_far::Search;

constexpr double THIN_MEAN_DEGREE = 8;
constexpr double LONGEST_TRIAL_SECONDS = 1;

struct State {
    Search search;
    const void *kernel;
    unsigned threads;
    int blocks;
};

State &state_of(const peer_run *run) { return *static_cast<State *>(run->state); }
const paths_state &job_of(const peer_run *run) { return *static_cast<const paths_state *>(run->job->state); }

double mean_degree(const paths_graph &graph) { return std::max(1.0, 1.0 * graph.arc_count / graph.vertices); }

template <bool Thin>
void choose_kernel(State &state, paths_metric metric) {
    const auto kernel = metric == PATHS_HOPS    ? near_far::run<PATHS_HOPS, Thin>
                        : metric == PATHS_WHOLE ? near_far::run<PATHS_WHOLE, Thin>
                                                : near_far::run<PATHS_REAL, Thin>;
    state.kernel = reinterpret_cast<const void *>(kernel);
    state.threads = near_far::Round<PATHS_HOPS, Thin>::THREADS;
}

bool launch(peer_run *run, problem *problem) {
    State &state = state_of(run);
    Search &search = state.search;
    search.most_nanoseconds = static_cast<uint64_t>(std::clamp(run->deadline - swg_clock_seconds(), 0.0, 1e9) * 1e9);
    void *arguments[] = {&search};
    return peer_succeeded(cudaMemsetAsync(search.control, 0, sizeof *search.control), problem) &&
           (!search.queued_in ||
            peer_succeeded(cudaMemsetAsync(search.queued_in, 0, search.vertices * sizeof(uint32_t)), problem)) &&
           peer_succeeded(cudaLaunchCooperativeKernel(state.kernel, state.blocks, state.threads, arguments), problem);
}

bool ended_in_time(peer_run *run, problem *problem) {
    uint32_t timed_out = 0;
    const uint32_t *flag = &state_of(run).search.control->timed_out;
    return peer_succeeded(cudaMemcpy(&timed_out, flag, sizeof timed_out, cudaMemcpyDeviceToHost), problem) &&
           (!timed_out || peer_timed_out(problem));
}

// The paper's delta is 32 times the mean weight over the mean degree. That is far too large for a graph with hubs, so
// this times the powers of two around it, and gives up on each once it has lost.
bool tune_delta(peer_run *run, problem *problem) {
    const paths_graph &graph = *job_of(run).graph;
    double total_weight = 0;
    for (size_t i = 0; i < graph.arc_count; i++)
        total_weight += std::min(paths_value(graph.metric, graph.arcs[i].weight), 1e30);
    const double usual = near_far::LANES * total_weight / std::max(graph.arc_count, 1U) / mean_degree(graph);

    const peer trial{.launch = launch, .ended_well = ended_in_time};
    uint32_t &delta = state_of(run).search.delta;
    uint32_t best = paths_word(graph.metric, usual);
    double least_seconds = LONGEST_TRIAL_SECONDS;
    for (const int power : {0, 1, 2, 3, -1, -2, -3, -4, -5, -6, -7}) {
        delta = paths_word(graph.metric, ldexp(usual, power));
        double seconds = 0;
        struct problem trouble = {};
        const bool ran = run->job->spec->workload->reset(run->job, nullptr, &trouble) &&
                         peer_time(&trial, run, least_seconds + 1e-3, &seconds, &trouble);
        if (!ran && trouble.status != SWG_ERROR_TIMEOUT) {
            *problem = trouble;
            return false;
        }
        if (ran && seconds < least_seconds) {
            least_seconds = seconds;
            best = delta;
        }
    }
    delta = best;
    return true;
}

template <class T>
bool allocate(T *&pointer, size_t count, problem *problem) {
    return peer_succeeded(cudaMalloc(&pointer, count * sizeof(T)), problem);
}

bool open_search(peer_run *run, problem *problem) {
    const paths_state &job = job_of(run);
    const paths_graph &graph = *job.graph;
    State &state = state_of(run);
    Search &search = state.search;
    search = {.graph = job.args,
              .vertices = graph.vertices,
              .source = job.source,
              .fewest_vertices = static_cast<uint32_t>(std::max(1.0, near_far::LANES / mean_degree(graph))),
              .has_hubs = graph.highest_degree > near_far::PIECE,
              .relaxations = reinterpret_cast<unsigned long long *>(job.peer_relaxations)};
    const bool is_thin = !search.has_hubs && mean_degree(graph) <= THIN_MEAN_DEGREE;
    (is_thin ? choose_kernel<true> : choose_kernel<false>)(state, graph.metric);

    int device = 0;
    cudaFuncAttributes attributes; // asking for them loads the kernel, which would otherwise be timed
    const size_t most_pieces = 2 * (size_t{graph.arc_count} / near_far::PIECE + 1); // a hub's last may be short
    if (!peer_succeeded(cudaGetDevice(&device), problem) ||
        !peer_succeeded(cudaDeviceGetAttribute(&state.blocks, cudaDevAttrMultiProcessorCount, device), problem) ||
        !peer_succeeded(cudaFuncGetAttributes(&attributes, state.kernel), problem) ||
        !allocate(search.control, 1, problem) || !allocate(search.near, 2 * size_t{graph.vertices}, problem) ||
        !allocate(search.pieces, most_pieces, problem))
        return false;
    return graph.metric == PATHS_HOPS ||
           (allocate(search.far, 2 * size_t{graph.vertices}, problem) &&
            allocate(search.queued_in, graph.vertices, problem) && tune_delta(run, problem));
}

void close_search(peer_run *run) {
    const Search &search = state_of(run).search;
    for (void *memory :
         std::initializer_list<void *>{search.control, search.near, search.pieces, search.far, search.queued_in})
        cudaFree(memory);
}

constexpr peer peer_for(const char *workload) {
    return {.baseline = "textbook",
            .workload = workload,
            .state_bytes = sizeof(State),
            .open = open_search,
            .launch = launch,
            .ended_well = ended_in_time,
            .close = close_search};
}

} // namespace

extern "C" const peer textbook_bfs_peer = peer_for("bfs");
extern "C" const peer textbook_sssp_peer = peer_for("sssp");
