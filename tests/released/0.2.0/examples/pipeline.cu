// Three procedures of widths 1, 4 and 64 that feed each other. A thread squares one number; a team of four takes the
// least of four squares from each of them; a team of 64 turns a tile of those into prefix sums, in scratch memory.
// Counters start each task once its inputs are written.
//
//     swingle bench --plugin examples/pipeline.cu
#include <swingle/plugin.cuh>
#include <swingle/team.cuh>

SWG_WORKLOAD("pipeline", "squares, levels and sums up numbers, in teams of 1, 4 and 64", Square, Level, Scan,
             unit = "numbers");

constexpr uint32_t GROUP = 4;
constexpr uint32_t TILE = 64;

struct Inputs {
    SWG_PARAM(uint32_t, tiles, 64Ki, "tiles of 64 numbers", cpu = 12, max = 16Mi);

    SWG_BUFFER(uint32_t, numbers, count());
    SWG_BUFFER(uint32_t, results, count());
    SWG_BUFFER(swg::Counter, squared, count() / GROUP);
    SWG_BUFFER(swg::Counter, levelled, tiles);

    __device__ uint32_t count() const { return tiles * TILE; }
};

// A procedure comes after those that it spawns, whose payloads it must know.
struct Scan : swg::Procedure {
    static constexpr uint32_t width = TILE;
    static constexpr bool dependent = true;
    using Args = Inputs;
    struct Payload {
        uint32_t tile;
    };
    struct Scratch {
        uint32_t sums[TILE];
    };

    static __device__ void run(swg::Task<Scan> &task, const Payload &payload) {
        uint32_t &result = task.args.results[payload.tile * TILE + task.rank];
        uint32_t sum = result;
        for (uint32_t distance = 1; distance < TILE; distance *= 2) {
            task.scratch.sums[task.rank] = sum;
            task.sync();
            if (task.rank >= distance)
                sum += task.scratch.sums[task.rank - distance];
            task.sync();
        }
        result = sum;
    }
};

struct Level : swg::Procedure {
    static constexpr uint32_t width = GROUP;
    static constexpr bool dependent = true;
    using Args = Inputs;
    struct Payload {
        uint32_t group;
    };

    static __device__ void run(swg::Task<Level> &task, const Payload &payload) {
        uint32_t &result = task.args.results[payload.group * GROUP + task.rank];
        const uint32_t square = result;
        result = square - swg::team_reduce(task, square, [](uint32_t a, uint32_t b) { return swg::least(a, b); });

        const uint32_t tile = payload.group * GROUP / TILE;
        if (task.rank == 0)
            task.arrive<Scan>(task.args.levelled[tile], TILE / GROUP, {tile});
    }
};

struct Square : swg::Procedure {
    using Args = Inputs;
    struct Payload {
        uint32_t index;
    };

    static __device__ Payload at(const Payload & /*base*/, uint64_t index) { return {static_cast<uint32_t>(index)}; }

    static __device__ void run(swg::Task<Square> &task, const Payload &payload) {
        const uint32_t number = task.args.numbers[payload.index];
        task.args.results[payload.index] = number * number;

        const uint32_t group = payload.index / GROUP;
        task.arrive<Level>(task.args.squared[group], GROUP, {group});
    }
};

__device__ void prepare(swg::Prepare &prepare, const Inputs &in) {
    for (const uint64_t i : prepare.share(in.count()))
        in.numbers[i] = prepare.random(i) % 1000;
}

__device__ void start(swg::Start &start, const Inputs &in) { start.push_range<Square>({}, in.count()); }

__device__ void inspect(swg::Inspect &inspect, const Inputs &in) {
    for (const uint64_t i : inspect.share(in.count())) {
        uint32_t least = in.numbers[i];
        for (uint32_t member = 0; member < GROUP; member++)
            least = swg::least(least, in.numbers[i / GROUP * GROUP + member]);
        const uint32_t before = i % TILE == 0 ? 0 : in.results[i - 1];
        inspect.require(in.results[i] == before + in.numbers[i] * in.numbers[i] - least * least,
                        "the prefix sum is wrong at index", i);
    }
}

__device__ void check(swg::Check &check, const Inputs &in) {
    check.expect("scans", check.tasks<Scan>(), in.tiles);
    check.work(in.count());
}
