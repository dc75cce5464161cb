// A paint bucket. A task paints the blank neighbours of its pixel, and spawns a task for each.
#include <swingle/procedure.cuh>

#include "canvas.h"

struct Spread : swg::Procedure {
    using Args = Canvas;
    struct Payload {
        uint32_t pixel;
    };

    static __device__ void run(swg::Task<Spread> &task, const Payload &at) {
        const Canvas &canvas = task.args;
        const uint32_t neighbours[] = {at.pixel - 1, at.pixel + 1, at.pixel - canvas.side, at.pixel + canvas.side};
        for (uint32_t next : neighbours)
            if (swg::compare_exchange(&canvas.pixels[next], BLANK, PAINTED) == BLANK)
                task.spawn<Spread>({next});
    }
};
