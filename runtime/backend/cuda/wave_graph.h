/* The graph baseline: a WHILE node whose body is a few waves, each with its procedures side by side. */
#ifndef SWINGLE_RUNTIME_BACKEND_CUDA_WAVE_GRAPH_H
#define SWINGLE_RUNTIME_BACKEND_CUDA_WAVE_GRAPH_H

#include "runtime/backend/cuda/module.h"

struct swg_cuda_wave_graph {
    cudaGraph_t graph;
    cudaGraphExec_t executable; /* NULL until it is built */
    cudaGraphConditionalHandle loop;
};

cudaError_t swg_cuda_wave_graph_build(struct swg_cuda_wave_graph *built, const struct swg_cuda_module *module,
                                      const uint32_t *blocks);
void swg_cuda_wave_graph_destroy(struct swg_cuda_wave_graph *built);

#endif
