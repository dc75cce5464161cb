// The kernel between two waves, and how it has the next one started. Part of waves.cuh.
#pragma once

SWG_KERNEL(swg::WARP_LANES, 1) void swg_next_wave(SWG_WAVE_PARAMETER);

#ifdef SWG_DRIVEN_BY_GRAPH
// NVRTC does not declare it. The driver provides it as the module is loaded.
extern "C" __device__ __cudart_builtin__ void cudaGraphSetConditional(unsigned long long handle, unsigned int value);
#endif

namespace swg {

// In each, lane p has the blocks that procedure p needs.
#if defined(SWG_DRIVEN_BY_GRAPH)

// The graph's grids are fixed, so all that it needs to know is when to leave its loop.
SWG_DEVICE void order_wave(const swg_launch &launch, u32 blocks) {
    if (!any(blocks != 0) && lane_index() == 0)
        cudaGraphSetConditional(launch.waves.graph_loop, 0);
}

#elif defined(SWG_DRIVEN_BY_DEVICE)

SWG_DEVICE void check_launch(const swg_launch &launch, u32 procedure) {
    if (const cudaError_t error = cudaGetLastError())
        Watchdog{launch}.fail(SWG_FAILURE_NOT_LAUNCHED, procedure, error);
}

// The procedures run side by side. The tail launch starts when all have ended, and sees what they wrote.
SWG_DEVICE void order_wave(const swg_launch &launch, u32 blocks) {
    const u32 busy = ballot(blocks != 0);
    sync_warp(); // a launch passes on what its own lane has seen
#define SWG_LAUNCH_WAVE(index)                                                                                         \
    if (lane_index() == index && blocks != 0) {                                                                        \
        using Shape = WaveShape<ProcedureAt<index>>;                                                                   \
        swg_wave_##index<<<blocks, Shape::threads, Shape::shared_bytes, cudaStreamFireAndForget>>>();                  \
        check_launch(launch, index);                                                                                   \
    }
    SWG_EACH_PROCEDURE(SWG_LAUNCH_WAVE)
    if (busy != 0 && lane_index() == 0) {
        swg_next_wave<<<1, WARP_LANES, 0, cudaStreamTailLaunch>>>();
        check_launch(launch, lowest_bit(busy));
    }
}

#else

// Each word names its wave, so no fence has to order them.
SWG_DEVICE void order_wave(const swg_launch &launch, u32 blocks) {
    sync_warp(); // lane 0 wrote the number
    const auto number = static_cast<u32>(launch.waves.state->number % SWG_ORDER_NUMBERS);
    const u32 goes_on = any(blocks != 0) ? SWG_ORDER_GOES_ON : 0;
    if (lane_index() < Procedures::size)
        store_to_host(&launch.host_flags->orders[lane_index()], blocks * SWG_ORDER_BLOCK + goes_on + number);
}

#endif

} // namespace swg

SWG_KERNEL(swg::WARP_LANES, 1) void swg_next_wave(SWG_WAVE_PARAMETER) {
    swg::await_kernels_before();
    swg::order_wave(swg_this_launch, swg::begin_wave(swg_this_launch));
}
