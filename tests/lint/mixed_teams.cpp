// Teams that meet, and every team operation at a narrow and a wide width.
#include <swingle/team.cuh>

template <swg::u32 WIDTH>
struct Collective : swg::Procedure {
    static constexpr swg::u32 width = WIDTH;
    struct Payload {
        swg::u32 *tile;
        swg::u32 count;
    };
    struct Scratch {
        swg::u32 ranks[WIDTH];
    };
    struct Totals {
        swg::Sum<double> sum;
        swg::Min<int64_t> least;
    };

    static __device__ void run(swg::Task<Collective> &task, const Payload &payload) {
        const auto add = [](swg::u32 a, swg::u32 b) { return a + b; };
        swg::u32 items[2] = {};
        swg::team_load(task, payload.tile, items, payload.count);
        task.scratch.ranks[task.rank] = swg::team_scan(task, items[0], add);
        task.sync();
        items[0] = swg::team_reduce(task, task.scratch.ranks[0], add);
        items[1] = swg::team_broadcast(task, items[1], WIDTH - 1);
        swg::team_store(task, payload.tile, items, payload.count);
        task.totals.sum.add(items[0]);
        task.totals.least.add(items[1]);
        if (payload.count == 0)
            task.fail(1);
        else
            task.template spawn<Collective>({payload.tile, payload.count - 1});
    }
};

#define SWG_PROCEDURES Collective<8>, Collective<64>, Collective<256>
#define SWG_SCHEDULED true
#include "schedulers/steal.cuh"

#include "runtime/device/worker/megakernel.cuh"
