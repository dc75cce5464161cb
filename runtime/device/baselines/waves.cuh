// The baselines launch, graph and cdp: no resident kernel, but waves. A wave runs the tasks that the one before it
// spawned, with a kernel for each procedure. The generated unit defines SWG_WAVE_DRIVER and SWG_EACH_PROCEDURE.
//
//     swg_kernel, then again and again:  swg_next_wave,  swg_wave_0  swg_wave_1 ...;  and at last swg_epilogue
//
// The three differ only in what swg_next_wave does with the size of the wave.
#pragma once

#include "queue/initial_tasks.cuh"
#include "runtime/device/baselines/wave_kernel.cuh"

namespace swg {

template <u32 INDEX, class First, class... Rest>
constexpr auto tag_at(List<First, Rest...> /*list*/) {
    if constexpr (INDEX == 0)
        return Tag<First>{};
    else
        return tag_at<INDEX - 1>(List<Rest...>{});
}
template <u32 INDEX>
using ProcedureAt = typename decltype(tag_at<INDEX>(Procedures{}))::Type;

// From sm_90 on, a kernel may be launched while the one before it still runs, and waits here for that one's end. It
// then lets the next be launched.
SWG_DEVICE void await_kernels_before() {
#if defined(__CUDACC__) && __CUDA_ARCH__ >= 900 && !defined(SWG_DRIVEN_BY_DEVICE)
    asm volatile("griddepcontrol.wait; griddepcontrol.launch_dependents;" ::: "memory");
#endif
}

// Prepares a run.
SWG_DEVICE void run_kernel(const swg_launch &launch) {
    if (thread_index() != 0)
        return;
    swg_wave_state &state = *launch.waves.state;
    const u64 now = wall_nanoseconds();
    Report::copy(launch, 0).note_start(now);
    state.deadline = now + launch.timeout_ns;
    state.number = 0;
    state.relayed = ~relay_period(now); // so that the first wave reads it
    state.records_claimed.value = state.records_freed.value = 0;
    state.records_made = state.records_reused = state.records_reusable = 0;
}

// One warp, between waves: makes the spawns the next wave, which is empty once the run is over. Lane p gets the blocks
// that procedure p needs.
SWG_DEVICE u32 begin_wave(const swg_launch &launch) {
    swg_wave_state &state = *launch.waves.state;
    const u32 queue = least(lane_index(), QUEUES - 1);
    const u64 number = state.number + 1;
    const u32 spawned = state.spawned[queue].value;
    const bool stops = once_per_warp([&] { return waves_must_stop(launch); });
    const u32 count = stops ? 0 : number == 1 ? InitialTasks::extent_of(launch.queues[queue].initial).count : spawned;
    sync_warp(); // all have read what is written below
    if (lane_index() < QUEUES) {
        state.counts[queue] = count;
        state.spawned[queue].value = 0;
        Report::copy(launch, 0).raise(queue, SWG_QUEUE_HIGH_WATER, count);
    }
    if (lane_index() == 0) {
        state.number = number;
        if constexpr (HAS_JOINS)
            count_records(launch);
    }

    u32 blocks = 0;
    Procedures::for_each([&](auto tag) {
        using P = typename decltype(tag)::Type;
        u32 ranges = 0;
        if constexpr (takes_ranges<P>)
            ranges = shuffle(count, queue_of<Range<P>>);
        if (lane_index() == queue_of<P>)
            blocks = WaveShape<P>::blocks_for(launch, count, ranges);
    });
    return blocks;
}

constexpr swg_layout describe_kernel() {
    swg_layout layout = describe_program();
    layout.waves.driver = SWG_WAVE_DRIVER;
    Procedures::for_each([&](auto tag) {
        using P = typename decltype(tag)::Type;
        layout.waves.block_threads[queue_of<P>] = WaveShape<P>::threads;
        layout.waves.shared_bytes[queue_of<P>] = WaveShape<P>::shared_bytes;
    });
    return layout;
}

} // namespace swg

// On a GPU the kernels take no parameter, which makes a launch cheaper and lets one graph serve every run. On the CPU,
// programs may share their globals.
#ifdef __CUDACC__
extern "C" {
__constant__ swg_launch swg_this_launch;
}
#define SWG_WAVE_PARAMETER
#else
#define SWG_WAVE_PARAMETER const swg_launch swg_this_launch
#endif

#define SWG_WAVE_KERNEL(index)                                                                                         \
    SWG_KERNEL(swg::WaveShape<swg::ProcedureAt<(index)>>::threads, 1) void swg_wave_##index(SWG_WAVE_PARAMETER) {      \
        swg::await_kernels_before();                                                                                   \
        swg::run_wave<swg::ProcedureAt<(index)>>(swg_this_launch);                                                     \
    }
SWG_EACH_PROCEDURE(SWG_WAVE_KERNEL)

#include "runtime/device/baselines/wave_drivers.cuh"

#include "runtime/device/core/entry.cuh"

// No wave knows that it is the last.
SWG_KERNEL(swg::WARP_LANES, 1) void swg_epilogue(SWG_PARAMETER swg_launch launch) { swg::detail::run_epilogue(launch); }
