// How a run is stopped: by its end, a failure, the deadline or the host. Every wait that could be long asks expired().
//
// The flags are relaxed. They carry no data to other workers, and the epilogue reads the outcome after all have left.
#pragma once

#include "runtime/device/core/shared_memory.cuh"

namespace swg {

// Each call is one lane's.
struct Watchdog {
    const swg_launch &launch;

    // Once per block, before the block's first barrier.
    SWG_DEVICE void start() const { block_memory().started_ns = wall_nanoseconds(); }

    SWG_DEVICE bool stopped() const { return load_relaxed(flag(block_index() % SWG_STOP_FLAGS)) != 0; }

    // If so, no task is left anywhere.
    SWG_DEVICE bool has_finished() const { return load_relaxed(flag(block_index() % SWG_STOP_FLAGS)) == FINISHED; }

    // The first to see the deadline pass tells only its own flag; the others have clocks too.
    SWG_DEVICE bool expired() const {
        if (stopped())
            return true;
        if (elapsed_ns() < launch.timeout_ns)
            return false;
        compare_exchange(&launch.control->outcome.failure, SWG_FAILURE_NONE, SWG_FAILURE_STOPPED);
        store_relaxed(flag(block_index() % SWG_STOP_FLAGS), FAILED);
        return true;
    }

    // Unlike a stop, this cuts nothing short: a worker leaves between two turns, or from a meeting.
    SWG_DEVICE bool slice_is_over() const { return launch.slice_ns != 0 && elapsed_ns() >= launch.slice_ns; }

    // One worker usually relays the host's flags, and says so. Reads of the host's memory go one at a time, and
    // thousands would outlast a time slice on a GPU that processes share.
    SWG_DEVICE void show_relay() const { store_relaxed(&launch.control->relayed.value, relay_time()); }

    // Whether that one has long been silent, as in a long task, and this worker is the first to notice.
    SWG_DEVICE bool takes_over_relay() const {
        constexpr u32 SILENCE = 4;
        const u32 last = load_relaxed(&launch.control->relayed.value);
        const u32 now = relay_time();
        return now - last + SILENCE > 2 * SILENCE &&
               compare_exchange(&launch.control->relayed.value, last, now) == last;
    }

    // For rare use, since each read crosses the bus.
    SWG_DEVICE void relay_host() const {
        if (load_from_host(&launch.host_flags->stop) != 0)
            fail(SWG_FAILURE_STOPPED, 0, 0);
    }

    SWG_DEVICE void finish() const { stop_all(FINISHED); }

    SWG_DEVICE void fail(swg_failure failure, u32 queue, i32 detail) const {
        swg_outcome &outcome = launch.control->outcome;
        if (compare_exchange(&outcome.failure, SWG_FAILURE_NONE, failure) != SWG_FAILURE_NONE)
            return;
        outcome.queue = queue;
        outcome.detail = detail;
        stop_all(FAILED);
    }

private:
    enum : u32 { FAILED = 1, FINISHED };

    // In units of 65 microseconds. Emulated runs must not depend on the wall clock.
    static SWG_DEVICE u32 relay_time() {
        return EMULATED ? cycles() >> 14 : static_cast<u32>(wall_nanoseconds() >> 16);
    }
    static SWG_DEVICE u64 elapsed_ns() { return wall_nanoseconds() - block_memory().started_ns; }
    SWG_DEVICE u32 *flag(u32 index) const { return &launch.control->stop[index].value; }

    SWG_DEVICE void stop_all(u32 cause) const {
        SWG_NO_UNROLL
        for (u32 i = 0; i < SWG_STOP_FLAGS; i++)
            store_relaxed(flag(i), cause);
    }
};

} // namespace swg
