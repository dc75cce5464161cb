// A tree of small tasks beside a procedure that seldom runs, and takes RARE_WORDS of payload and RARE_SCRATCH of
// scratch.
#include <swingle/procedure.cuh>

struct Rare : swg::Procedure {
    static constexpr uint32_t width = RARE_WIDTH;
    struct Payload {
        uint32_t words[RARE_WORDS];
    };
    struct Scratch {
        uint32_t words[RARE_SCRATCH];
    };
    struct Totals {
        swg::Sum<uint64_t> undisturbed;
    };

    static __device__ void run(swg::Task<Rare> &task, const Payload &rare) {
        if (task.rank == 0)
            task.scratch.words[RARE_SCRATCH - 1] = rare.words[0];
        swg::nap(100);
        task.sync();
        task.totals.undisturbed.add(task.rank == width - 1 && task.scratch.words[RARE_SCRATCH - 1] == rare.words[0]);
    }
};

struct Common : swg::Procedure {
    struct Payload {
        uint32_t levels_below;
        uint32_t id;
    };

    // The eight tasks of the fourth level spawn a rare one.
    static __device__ void run(swg::Task<Common> &task, const Payload &node) {
        if (node.id / 8 == 1)
            task.spawn<Rare>({{node.id}});
        for (uint32_t i = 0; i < 2 && node.levels_below != 0; i++)
            task.spawn<Common>({node.levels_below - 1, 2 * node.id + i});
    }
};
