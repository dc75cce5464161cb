// A plug-in. A warp that is not meant to lead starts an endless chain of wide tasks, which ends only once a wide range
// has run.
#include <swingle/plugin.cuh>

SWG_WORKLOAD("usurper", "a wide chain that waits for a range", Hop, Link, Item);

constexpr uint32_t ITEMS = 64;

struct Progress {
    uint32_t chains;
    uint32_t items;
};

struct Inputs {
    SWG_BUFFER(Progress, progress, 1);
};

struct Step {
    uint32_t number;
};

struct Item : swg::Procedure {
    static constexpr uint32_t width = 64;
    using Args = Inputs;
    using Payload = Step;

    static __device__ Step at(const Step &base, uint64_t /*index*/) { return base; }

    static __device__ void run(swg::Task<Item> &task, const Step & /*step*/) {
        if (task.rank == 0)
            swg::fetch_add(&task.args.progress->items, 1U);
    }
};

struct Link : swg::Procedure {
    static constexpr uint32_t width = 64;
    using Args = Inputs;
    using Payload = Step;

    static __device__ void run(swg::Task<Link> &task, const Step &step) {
        constexpr uint32_t PATIENCE = 20000;
        if (task.rank != 0 || swg::load_relaxed(&task.args.progress->items) == ITEMS)
            return;
        if (step.number == 0)
            task.spawn_range<Item>({}, ITEMS);
        if (step.number < PATIENCE)
            task.spawn<Link>({step.number + 1});
        else
            task.fail(1);
    }
};

// Multiplies until one runs on the block's second warp.
struct Hop : swg::Procedure {
    static constexpr uint32_t width = 32;
    using Args = Inputs;
    using Payload = Step;

    static __device__ void run(swg::Task<Hop> &task, const Step &step) {
        if (task.rank != 0 || swg::load_relaxed(&task.args.progress->chains) != 0)
            return;
        if (swg::thread_index() / width == 1) {
            swg::store_relaxed(&task.args.progress->chains, 1);
            task.spawn<Link>({0});
        } else if (step.number < 12) {
            task.spawn<Hop>({step.number + 1});
            task.spawn<Hop>({step.number + 1});
        }
    }
};

__device__ void start(swg::Start &start, const Inputs & /*in*/) { start.push<Hop>({0}); }

__device__ void check(swg::Check &check, const Inputs & /*in*/) { check.expect("items", check.tasks<Item>(), ITEMS); }
