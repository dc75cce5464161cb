// A Fan spawns `count` numbered Blades one by one, and as many again as a range.
#include <swingle/procedure.cuh>

struct Blade : swg::Procedure {
    struct Payload {
        uint32_t number;
    };
    struct Totals {
        swg::Sum<uint64_t> numbers;
    };

    static __device__ Payload at(const Payload &base, uint64_t index) {
        return {base.number + static_cast<uint32_t>(index)};
    }

    static __device__ void run(swg::Task<Blade> &task, const Payload &blade) { task.totals.numbers.add(blade.number); }
};

struct Fan : swg::Procedure {
    struct Payload {
        const uint32_t first = 0; // a payload need not be assignable
        uint32_t count;
    };

    static __device__ void run(swg::Task<Fan> &task, const Payload &fan) {
        for (uint32_t i = 0; i < fan.count; i++)
            task.spawn<Blade>({fan.first + i});
        task.spawn_range<Blade>({fan.first + fan.count}, fan.count);
    }
};
