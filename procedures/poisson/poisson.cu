// Jacobi and SOR sweeps with no barrier between them: a block's next pass waits only for the blocks around it.
#include "procedures/poisson/blocks.cuh"

#if POISSON_CONVERGES
#include "procedures/poisson/convergence.cuh"
#endif

struct PoissonPass : poisson::BlockProcedure {
    using Scratch = poisson::Method::Scratch;

    template <class Self>
    static SWG_DEVICE void run(swg::Task<Self> &task, const Payload &self) {
        const poisson::Block block = poisson::block_at(task.args, self.block);
        const uint64_t steps = swg::least<uint64_t>(self.steps, task.args.halo);
        // Arrivals take effect only after the task, so they can be staged at any time.
        poisson::Method::pass(task, block, self.grid, static_cast<int32_t>(steps), [&] {
            if (steps < self.steps)
                poisson::release_neighbours<Self>(task, self.block, self.grid ^ 1, self.steps - steps);
#if POISSON_CONVERGES
            else
                poisson::release_neighbours<PoissonMeasure>(task, self.block, self.grid ^ 1, 0);
#endif
        });
    }
};
