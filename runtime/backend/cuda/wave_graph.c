#include "runtime/backend/cuda/wave_graph.h"

/* An iteration of the loop costs more than an edge, while the empty waves at the end of a run cost little. */
enum { WAVES_PER_ITERATION = 8 };

#if CUDART_VERSION < 13000 /* which took these names for the calls with edge data */
#define cudaGraphAddNode cudaGraphAddNode_v2
#define cudaGraphAddDependencies cudaGraphAddDependencies_v2
#endif

static cudaError_t add_kernel(cudaGraph_t graph, cudaKernel_t kernel, uint32_t blocks, uint32_t block_threads,
                              uint32_t shared_bytes, cudaGraphNode_t *node) {
    const struct cudaKernelNodeParams parameters = {
        .func = kernel, .gridDim = {blocks, 1, 1}, .blockDim = {block_threads, 1, 1}, .sharedMemBytes = shared_bytes};
    return cudaGraphAddKernelNode(node, graph, NULL, 0, &parameters);
}

static cudaError_t add_edge(const struct swg_cuda_waves *waves, cudaGraph_t graph, cudaGraphNode_t from,
                            cudaGraphNode_t to) {
    const cudaGraphEdgeData overlap = {.from_port = cudaGraphKernelNodePortProgrammatic,
                                       .type = cudaGraphDependencyTypeProgrammatic};
    return cudaGraphAddDependencies(graph, &from, &to, waves->may_overlap ? &overlap : NULL, 1);
}

static cudaError_t fill_body(const struct swg_cuda_waves *waves, const uint32_t *blocks, cudaGraph_t body) {
    cudaGraphNode_t kernels[SWG_MAX_PROCEDURES] = {0};
    for (uint32_t wave = 0; wave < WAVES_PER_ITERATION; wave++) {
        cudaGraphNode_t next_wave = NULL;
        SWG_CUDA_TRY(add_kernel(body, waves->next_wave.handle, 1, 32, 0, &next_wave));
        for (uint32_t i = 0; i < waves->kernel_count; i++) {
            if (wave != 0)
                SWG_CUDA_TRY(add_edge(waves, body, kernels[i], next_wave));
            SWG_CUDA_TRY(add_kernel(body, waves->kernels[i].handle, blocks[i], waves->layout.block_threads[i],
                                    waves->layout.shared_bytes[i], &kernels[i]));
            SWG_CUDA_TRY(add_edge(waves, body, next_wave, kernels[i]));
        }
    }
    return cudaSuccess;
}

void swg_cuda_wave_graph_destroy(struct swg_cuda_wave_graph *built) {
    if (built->executable != NULL)
        (void)cudaGraphExecDestroy(built->executable);
    if (built->graph != NULL)
        (void)cudaGraphDestroy(built->graph);
    *built = (struct swg_cuda_wave_graph){0};
}

cudaError_t swg_cuda_wave_graph_build(struct swg_cuda_wave_graph *built, const struct swg_cuda_module *module,
                                      const uint32_t *blocks) {
    swg_cuda_wave_graph_destroy(built); /* what a failed try has left */
    SWG_CUDA_TRY(cudaGraphCreate(&built->graph, 0));
    SWG_CUDA_TRY(cudaGraphConditionalHandleCreate(&built->loop, built->graph, 1, cudaGraphCondAssignDefault));
    struct cudaGraphNodeParams loop = {.type = cudaGraphNodeTypeConditional};
    loop.conditional.handle = built->loop;
    loop.conditional.type = cudaGraphCondTypeWhile;
    loop.conditional.size = 1;
    cudaGraphNode_t node = NULL;
    SWG_CUDA_TRY(cudaGraphAddNode(&node, built->graph, NULL, NULL, 0, &loop));
    SWG_CUDA_TRY(fill_body(&module->waves, blocks, loop.conditional.phGraph_out[0]));
    SWG_CUDA_TRY(cudaGraphInstantiate(&built->executable, built->graph, 0));
    return cudaGraphUpload(built->executable, module->device->stream);
}
