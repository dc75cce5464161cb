// How a service gives results back to the host.
#pragma once

#include "queue/channel.h"
#include "runtime/device/core/task.cuh"

namespace swg {

// One lane. Waits until the host has taken enough to make room from `start` up to `end`. False if the run was stopped
// first. `seen` is a recent value of `known`, which is the host's position as far as the device knows it.
//
// Reads of the host's memory go one at a time, so only the first sender in line makes them: the one whose positions
// span the end of the known room. It moves `known` on, by a compare so that it never goes back, and another is then
// first. The rest watch that word, and the further back they are, the less often. All is relaxed, since the host has
// read the words that are overwritten before it told of them.
SWG_DEVICE bool await_room(const swg_launch &launch, const swg_channel &outlet, u32 *known, u32 seen, u32 start,
                           u32 end) {
    constexpr u32 NAP_NS_PER_LAP = 512;
    constexpr u32 MOST_LAPS = 128;
    constexpr u32 POLLS_PER_RELAY = 16;
    const Watchdog watchdog{launch};
    SWG_NO_UNROLL
    for (u32 polls = 1; swg_channel_distance(seen, end) > outlet.size; polls++) {
        const u32 ahead = swg_channel_distance(seen, start);
        if (ahead > outlet.size) {
            nap(least(ahead >> highest_bit(outlet.size), MOST_LAPS) * NAP_NS_PER_LAP);
            seen = load_relaxed(known);
        } else {
            const u32 taken = load_from_host(outlet.taken);
            const u32 found = compare_exchange(known, seen, taken);
            seen = found == seen ? taken : found;
            if (polls % POLLS_PER_RELAY == 0) // the usual relay may be waiting here too
                watchdog.relay_host();
        }
        if (swg_channel_distance(seen, end) > outlet.size && watchdog.expired())
            return false;
    }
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
        has_room = await_room(launch, outlet, &positions.taken.value, seen, start, start + count_bits(senders) * WORDS);
    }
    reconverge();
    const u32 position = shuffle(start, 0) + rank_among(senders) * WORDS;
    if (!any(has_room))
        return in_first_lane([&] { store_to_host(&launch.host_flags->full_outlet, 1 + queue_of<P>); });
    if (!present)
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
