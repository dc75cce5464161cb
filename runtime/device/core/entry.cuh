// The symbols that the host looks up in a compiled program. Included last, by megakernel.cuh, grid.cuh or waves.cuh.
#pragma once

#include "runtime/device/core/epilogue.cuh"
#include "runtime/device/core/gather.cuh"

SWG_KERNEL(swg::detail::GATHER_THREADS, 1) void swg_gather(SWG_PARAMETER swg_launch launch) {
    swg::Procedures::for_each([&](auto tag) { swg::detail::gather<typename decltype(tag)::Type>(launch); });
}

// With 0 the assembler weighs registers against resident blocks. Else the scheduler alone, where teams meet, or the
// epilogue of a grid, would take enough to cost some.
#ifdef SWG_LEAST_BLOCKS
SWG_KERNEL(swg::BLOCK_THREADS, SWG_LEAST_BLOCKS)
#else
SWG_KERNEL(swg::BLOCK_THREADS, swg::TEAMS == swg::Teams::MEETING || !swg::SCHEDULED ? 0 : 1)
#endif
void swg_kernel(SWG_PARAMETER swg_launch launch) {
    if (swg::detail::begin_run(launch))
        swg::run_kernel(launch);
}

SWG_EXPORT constexpr swg_layout swg_program_layout = swg::describe_kernel();
