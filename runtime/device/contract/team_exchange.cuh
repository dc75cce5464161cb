// What the team operations are made of: a collective within each warp, then an exchange between the warps.
#pragma once

#include <swingle/procedure.cuh>

#ifdef __CUDACC__
#include "runtime/device/target/warp_collectives_cuda.cuh"
#else
#include "runtime/device/target/warp_collectives_cpu.cuh"
#endif

namespace swg {

SWG_DEVICE Quad *team_exchange(const TaskContext &context); // a Quad for each warp of a wide team

// The lanes of a team that share a warp.
template <class P>
constexpr u32 warp_part_of = least(P::width, WARP_LANES);

// In a wide team: the lanes that `give` leave a value for their warp, and every lane gets read(values).
template <class P, class T, class Read>
SWG_DEVICE T across_warps(Task<P> &task, T value, bool gives, Read read) {
    static_assert(sizeof(T) <= sizeof(Quad), "a team wider than a warp exchanges values of 16 bytes at most");
    Quad *exchange = team_exchange(task.context);
    if (gives)
        memcpy(exchange + task.rank / WARP_LANES, &value, sizeof value);
    task.sync();
    const T result = read([&](u32 warp) {
        memcpy(&value, exchange + warp, sizeof value);
        return value;
    });
    task.sync();
    return result;
}

} // namespace swg
