// Decides which lane runs next. Time is emulated, a cycle for each switch, so a run depends on nothing but its seed.
#ifndef SWINGLE_RUNTIME_BACKEND_CPU_LANE_SCHEDULER_H
#define SWINGLE_RUNTIME_BACKEND_CPU_LANE_SCHEDULER_H

#include <algorithm>
#include <cstdint>
#include <functional>
#include <vector>

namespace swg {

// Lanes are numbers here. One that is running, or waits in a collective, is in neither list.
class LaneScheduler {
public:
    static constexpr uint32_t NONE = ~0U;

    // All memory is taken here: under ThreadSanitizer, fibers that called the allocator or memmove would seem to race.
    LaneScheduler(uint32_t lanes, uint64_t seed) : ready(lanes), sleepers(lanes), random_state(seed) {}

    uint64_t now() const { return time; }

    void make_ready(uint32_t lane) { ready[ready_count++] = lane; }

    void sleep(uint32_t lane, uint32_t cycles) {
        sleepers[sleeper_count++] = {time + cycles, lane};
        std::push_heap(sleepers.begin(), sleepers.begin() + sleeper_count, std::greater<>());
    }

    // Now and then a lane stalls for long, which opens the narrow windows between two atomics.
    void yield(uint32_t lane) {
        constexpr uint32_t STALL_ODDS = 256;
        constexpr uint32_t LONGEST_STALL = 8192;
        if (random_below(STALL_ODDS) == 0)
            sleep(lane, random_below(LONGEST_STALL));
        else
            make_ready(lane);
    }

    uint32_t pick() {
        time++;
        if (ready_count == 0 && sleeper_count != 0)
            time = std::max(time, sleepers[0].first);
        while (sleeper_count != 0 && sleepers[0].first <= time) {
            make_ready(sleepers[0].second);
            std::pop_heap(sleepers.begin(), sleepers.begin() + sleeper_count--, std::greater<>());
        }
        if (ready_count == 0)
            return NONE;
        const uint32_t chosen = random_below(ready_count);
        const uint32_t lane = ready[chosen];
        ready[chosen] = ready[--ready_count];
        return lane;
    }

private:
    // Knuth's MMIX generator, whose high bits are the good ones.
    uint32_t random_below(uint32_t bound) {
        random_state = random_state * 6364136223846793005U + 1442695040888963407U;
        return static_cast<uint32_t>((random_state >> 32) * bound >> 32);
    }

    std::vector<uint32_t> ready;
    std::vector<std::pair<uint64_t, uint32_t>> sleepers; // a heap of wake-up times
    uint32_t ready_count = 0;
    uint32_t sleeper_count = 0;
    uint64_t time = 0;
    uint64_t random_state;
};

} // namespace swg

#endif
