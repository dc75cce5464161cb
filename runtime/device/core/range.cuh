// A range of P's tasks is itself a task, of this procedure, so no policy has to know about ranges. It halves itself,
// which gives idle workers something to take, until it is small enough to spawn its tasks.
#pragma once

#include <swingle/procedure.cuh>

#include "runtime/abi/layout.h"

namespace swg {

template <class P>
struct Range : Procedure {
    static constexpr u32 width = WARP_LANES;
    static constexpr u32 LEAF_TASKS = P::width < WARP_LANES ? 128 / P::width : 4;

    struct Payload {
        swg_range_header span;
        typename P::Payload base;
    };

    static SWG_DEVICE void run(Task<Range> &task, const Payload &range) {
        const u64 first = range.span.first;
        const u64 count = range.span.count;
        if (count <= LEAF_TASKS) {
            SWG_NO_UNROLL
            for (u32 i = task.rank; i < count; i += width)
                task.template spawn<P>(P::at(range.base, first + i));
        } else if (task.rank < 2) {
            const u64 half = (count / LEAF_TASKS + 1) / 2 * LEAF_TASKS; // whole leaves, so that warps stay full
            const auto span = task.rank == 0 ? swg_range_header{first + half, count - half} //
                                             : swg_range_header{first, half};
            task.template spawn<Range>({span, range.base});
        }
    }
};

} // namespace swg
