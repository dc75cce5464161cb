// How a service gives results back to the host.
#pragma once

#include "queue/channel.h"
#include "runtime/device/core/task.cuh"

namespace swg {

// One lane. Waits until the host has taken enough to make room up to `end`. False if the run was stopped first.
SWG_DEVICE bool await_room(const swg_launch &launch, const swg_channel &outlet, u32 *known, u32 seen, u32 end) {
    constexpr u32 NAP_NS = 4000;
    if (swg_channel_distance(seen, end) <= outlet.size)
        return true;
    for (;;) {
        seen = load_from_host(outlet.taken);
        if (swg_channel_distance(seen, end) <= outlet.size)
            break;
        Watchdog{launch}.relay_host(); // the usual relay may be waiting here too
        if (Watchdog{launch}.expired())
            return false;
        nap(NAP_NS);
    }
    store_relaxed(known, seen); // an older value may overwrite it, which only costs another look
    return true;
}

// The whole warp, once the team has finished. Each lane sends its result, if it has one.
template <class P>
SWG_DEVICE void send_results(const swg_launch &launch, bool present, const typename P::Result &result) {
    constexpr u32 WORDS = words_of<typename P::Result>;
    const swg_channel outlet = swg_channel_at(launch.channels, launch.channel_words, 2 * queue_of<P> + 1);
    swg_outlet_positions &positions = launch.control->outlets[queue_of<P>];
    const u32 senders = ballot(present);
    u32 start = 0;
    bool has_room = false;
    if (lane_index() == 0) {
        const u32 seen = load_relaxed(&positions.taken.value);
        start = fetch_add(&positions.given.value, count_bits(senders) * WORDS);
        has_room = await_room(launch, outlet, &positions.taken.value, seen, start + count_bits(senders) * WORDS);
    }
    reconverge();
    const u32 position = shuffle(start, 0) + rank_among(senders) * WORDS;
    if (!any(has_room) || !present)
        return;
    u32 data[WORDS] = {};
    memcpy(data, &result, sizeof result);
    // Pairs with the acquire in the host's receive: it sees all that the team wrote.
    store_release_to_host(swg_channel_word(outlet, position), swg_channel_pack(position, data[0]));
    SWG_UNROLL
    for (u32 i = 1; i < WORDS; i++)
        store_to_host(swg_channel_word(outlet, position + i), swg_channel_pack(position + i, data[i]));
}

} // namespace swg
