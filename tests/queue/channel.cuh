// Each block has a channel. Its first warp writes the block's items, a word to a lane, and its second reads them.
#pragma once

#include "queue/channel.h"
#include "tests/queue/rig.cuh"

namespace swg::queue_tests {

SWG_DEVICE void write_to_channel(const Rig &rig, swg_channel channel, u32 position, u32 item) {
    const auto has_room = [&] {
        const u32 taken = once_per_warp([&] { return load_relaxed(channel.taken); });
        return swg_channel_distance(taken, position + WARP_LANES) <= channel.size;
    };
    while (!has_room() && !rig.deadline.expired())
        nap(0);
    const u32 own = position + lane_index();
    store_to_host(swg_channel_word(channel, own), swg_channel_pack(own, item));
}

SWG_DEVICE u32 read_from_channel(const Rig &rig, swg_channel channel, u32 position) {
    const u32 own = position + lane_index();
    u64 word = load_from_host(swg_channel_word(channel, own));
    while (any(swg_channel_holds(word, own) == 0) && !rig.deadline.expired())
        word = load_from_host(swg_channel_word(channel, own));
    sync_warp();
    if (lane_index() == 0)
        store_release(channel.taken, (position + WARP_LANES) & SWG_CHANNEL_POSITIONS);
    return static_cast<u32>(word);
}

SWG_DEVICE void stream_through_channel(const Rig &rig) {
    const swg_channel channel = swg_channel_at(static_cast<u64 *>(rig.args.memory), RIG_CHANNEL_SIZE, rig.block);
    for (u32 round = 0; round < RIG_ROUNDS && rig.warp < 2; round++) {
        const u32 position = rig.args.first_position + round * WARP_LANES;
        const u32 item = (rig.block * RIG_ROUNDS + round) * WARP_LANES + lane_index();
        if (rig.warp == 0) {
            write_to_channel(rig, channel, position, item);
        } else {
            const u32 read = read_from_channel(rig, channel, position);
            EXPECT(read == item);
            rig.count_seen(read);
        }
    }
}

} // namespace swg::queue_tests
