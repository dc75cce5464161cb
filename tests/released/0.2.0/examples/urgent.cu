// A few urgent tasks under a heavy load. Many chains of routine jobs keep every worker busy, and now and then a job
// also spawns an urgent one. The answer is how long those waited: compare `priority` with the other policies.
//
//     swingle run --plugin examples/urgent.cu --policy priority,steal,fifo
#include <swingle/plugin.cuh>

SWG_WORKLOAD("urgent", "the wait of urgent tasks under a heavy load", Job, policy = "priority");

struct Inputs {
    SWG_PARAM(uint32_t, chains, 64Ki, "chains of routine jobs", cpu = 64, min = 1, max = 4Mi);
    SWG_PARAM(uint32_t, length, 32, "jobs in a chain", cpu = 8, min = 1, max = 1000);
    SWG_PARAM(uint32_t, every, 1009, "routine jobs for each urgent one", cpu = 31, min = 1);
    SWG_PARAM(uint32_t, cycles, 10000, "that a job takes", cpu = 200, max = 1M);
};

struct Job : swg::Procedure {
    static constexpr uint32_t width = 32;
    using Args = Inputs;
    struct Payload {
        uint32_t number; // of a routine job; those of a chain are consecutive
        bool is_urgent;
        uint64_t spawned_ns;
    };
    struct Totals {
        swg::Sum<uint64_t> urgent;
        swg::Sum<uint64_t> waited_ns;
        swg::Max<uint64_t> longest_wait_ns;
    };

    static __device__ uint32_t priority(const Payload &job) { return job.is_urgent ? 0 : 1; }

    static __device__ void run(swg::Task<Job> &task, const Payload &job) {
        if (task.rank != 0)
            return;
        if (job.is_urgent) {
            const uint64_t wait = swg::greatest(swg::wall_nanoseconds(), job.spawned_ns) - job.spawned_ns;
            task.totals.urgent.add(1);
            task.totals.waited_ns.add(wait);
            task.totals.longest_wait_ns.add(wait);
            return;
        }
        for (const uint32_t began = swg::cycles(); swg::cycles() - began < task.args.cycles;)
            continue;
        const uint32_t next = job.number + 1;
        if (next % task.args.every == 0)
            task.spawn<Job>({0, true, swg::wall_nanoseconds()});
        if (next % task.args.length != 0)
            task.spawn<Job>({next, false, 0});
    }
};

__device__ void start(swg::Start &start, const Inputs &in) {
    for (uint32_t chain = 0; chain < in.chains; chain++)
        start.push<Job>({chain * in.length, false, 0});
}

__device__ void check(swg::Check &check, const Inputs &in) {
    const Job::Totals totals = check.totals<Job>();
    const uint64_t urgent = totals.urgent;
    check.expect("routine", check.tasks<Job>() - urgent, in.chains * in.length);
    check.expect("urgent", urgent, in.chains * in.length / in.every);
    check.report("mean_wait_ns", urgent == 0 ? 0 : totals.waited_ns / urgent);
    check.report("longest_wait_ns", totals.longest_wait_ns);
}
