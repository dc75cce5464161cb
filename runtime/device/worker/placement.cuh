// Numbers the blocks so that they go round the multiprocessors, however the device has dealt them out.
#pragma once

#include "runtime/device/core/shared_memory.cuh"

namespace swg::detail {

// The whole warp, once in each block. With h homes, the nth block to come to home i gets the number n * h + i. A block
// asks first at its multiprocessor's home. There are as many numbers as blocks, so if that one is full another is not.
// Relaxed: the numbers only have to differ.
SWG_DEVICE u32 draw_block_number(const swg_launch &launch) {
    const u32 homes = least<u32>(launch.multiprocessors, SWG_MOST_HOMES);
    if (block_count() <= homes)
        return block_count() - 1 - block_index();
    const auto count = [&](u32 home) { return &launch.control->homes[home / 4].blocks[home % 4]; };
    for (u32 home = shuffle(multiprocessor_index() % homes, 0);;) {
        const u32 number = once_per_warp([&] { return fetch_add(count(home), 1U); }) * homes + home;
        if (number < block_count())
            return number;
        for (u32 roomy = 0, first = home + block_index(); roomy == 0; first += WARP_LANES) {
            const u32 other = (first + lane_index()) % homes;
            roomy = ballot(load_relaxed(count(other)) * homes + other < block_count());
            home = shuffle(other, lowest_bit(roomy | 1U << 31));
        }
    }
}

} // namespace swg::detail
