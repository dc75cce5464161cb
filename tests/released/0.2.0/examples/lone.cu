// How long a lone task waits while tasks of another width keep every worker busy. Those go on until all lone ones have
// run, so a policy that starves them fails the check.
//
//     swingle run --plugin examples/lone.cu busy_width=256 lone_width=1
#include <swingle/plugin.cuh>

SWG_WORKLOAD("lone", "lone tasks among endless others", Busy, Lone);
SWG_CONSTANT(uint32_t, busy_width, 1, "threads of a busy task");
SWG_CONSTANT(uint32_t, lone_width, 256, "threads of a lone task", cpu = 64);

constexpr uint32_t LONE_TASKS = 16;

struct Progress {
    uint32_t spawned;
    uint32_t finished;
};

struct Inputs {
    SWG_PARAM(uint32_t, threads, 1Mi, "threads' worth of busy tasks", cpu = 1024, min = 1024);
    SWG_PARAM(uint32_t, lull, 200, "generations of busy tasks before the lone ones come", cpu = 3);
    SWG_PARAM(uint32_t, limit, 20k, "generations after which busy tasks give up", cpu = 2000);
    SWG_BUFFER(Progress, progress, 1);
};

struct Lone : swg::Procedure {
    static constexpr uint32_t width = lone_width;
    using Args = Inputs;
    struct Payload {
        uint64_t spawned_ns; // 0 for an initial task
    };
    struct Totals {
        swg::Max<uint64_t> longest_wait;
    };

    static __device__ void run(swg::Task<Lone> &task, const Payload &lone) {
        if (task.rank != 0)
            return;
        if (lone.spawned_ns != 0)
            task.totals.longest_wait.add(swg::greatest(swg::wall_nanoseconds(), lone.spawned_ns) - lone.spawned_ns);
        swg::fetch_add(&task.args.progress->finished, 1U);
    }
};

struct Busy : swg::Procedure {
    static constexpr uint32_t width = busy_width;
    using Args = Inputs;
    struct Payload {
        uint32_t generation;
    };
    struct Totals {
        swg::Sum<uint64_t> gave_up;
    };

    static __device__ void run(swg::Task<Busy> &task, const Payload &busy) {
        Progress &progress = *task.args.progress;
        if (task.rank != 0 || swg::load_relaxed(&progress.finished) > LONE_TASKS)
            return;
        if (busy.generation >= task.args.lull && swg::load_relaxed(&progress.spawned) < LONE_TASKS &&
            swg::fetch_add(&progress.spawned, 1U) < LONE_TASKS)
            task.spawn<Lone>({swg::wall_nanoseconds()});
        if (busy.generation < task.args.limit)
            task.spawn<Busy>({busy.generation + 1});
        else
            task.totals.gave_up.add(1);
    }
};

__device__ void start(swg::Start &start, const Inputs &in) {
    for (uint32_t i = 0; i < in.threads / swg::greatest(busy_width, 4U); i++)
        start.push<Busy>({0});
    start.push<Lone>({0});
}

__device__ void check(swg::Check &check, const Inputs & /*in*/) {
    check.expect("gave_up", check.totals<Busy>().gave_up, 0);
    check.expect("lone", check.tasks<Lone>(), LONE_TASKS + 1);
    check.report("longest_wait_ns", check.totals<Lone>().longest_wait);
}
