// Merge sort with joins. A thread halves a stretch and forks; a team sorts a small one in scratch memory. Once both
// halves are sorted, the continuation merges them as a range of pieces, each of which finds its own inputs.
//
//     swingle bench --plugin examples/sort.cu levels=10,14
#include <swingle/plugin.cuh>

SWG_WORKLOAD("sort", "merge sort with joins", Halve, SortTile, Merge, MergePiece, Merged, unit = "keys");

constexpr uint32_t TILE = 512;
constexpr uint32_t PIECE = 256;

struct Inputs {
    SWG_PARAM(uint32_t, levels, 14, "of merging: there are 512 keys times two to this power", cpu = 2, max = 20);
    SWG_BUFFER(uint32_t, keys, 2 * uint64_t{count()});

    __device__ uint32_t count() const { return TILE << levels; }
    // The levels write the two halves of the buffer by turns.
    __device__ uint32_t *written_by(uint32_t level) const { return keys + uint64_t{level % 2} * count(); }
};

// The keys from `first` on that one call of this level sorts.
struct Stretch {
    swg::Promise<> sorted;
    uint32_t first, level;
};

struct Merged : swg::Procedure {
    static constexpr bool continuation = true;
    using Payload = swg::Promise<>;

    static __device__ void run(swg::Task<Merged> &task, const Payload &sorted) { task.fulfil(sorted); }
};

struct MergePiece : swg::Procedure {
    static constexpr uint32_t width = 32;
    using Args = Inputs;
    struct Payload {
        Stretch stretch;
        uint32_t piece;
    };

    static __device__ Payload at(const Payload &base, uint64_t i) { return {base.stretch, static_cast<uint32_t>(i)}; }

    static __device__ void run(swg::Task<MergePiece> &task, const Payload &payload) {
        const Stretch &stretch = payload.stretch;
        const uint32_t half = TILE << stretch.level >> 1;
        const uint32_t *left = task.args.written_by(stretch.level - 1) + stretch.first;
        const uint32_t *right = left + half;
        const uint32_t place = payload.piece * PIECE + task.rank * (PIECE / width);

        // How many of the keys before this lane's place come from the left.
        uint32_t low = place - swg::least(place, half);
        for (uint32_t high = swg::least(place, half); low < high;) {
            const uint32_t middle = (low + high) / 2;
            if (left[middle] <= right[place - middle - 1])
                low = middle + 1;
            else
                high = middle;
        }
        uint32_t *out = task.args.written_by(stretch.level) + stretch.first;
        for (uint32_t i = place; i < place + PIECE / width; i++) {
            const bool from_left = low < half && (i - low == half || left[low] <= right[i - low]);
            out[i] = from_left ? left[low++] : right[i - low];
        }
        if (task.rank == 0)
            task.fulfil(stretch.sorted);
    }
};

struct Merge : swg::Procedure {
    static constexpr bool continuation = true;
    using Payload = Stretch;

    static __device__ void run(swg::Task<Merge> &task, const Stretch &stretch) {
        const uint32_t pieces = (TILE << stretch.level) / PIECE;
        const swg::Join<Merged> merged = task.fork<Merged>(stretch.sorted, pieces);
        task.spawn_range<MergePiece>({{merged.promise(), stretch.first, stretch.level}, 0}, pieces);
    }
};

// A bitonic network.
struct SortTile : swg::Procedure {
    static constexpr uint32_t width = TILE / 2;
    using Args = Inputs;
    using Payload = Stretch;
    struct Scratch {
        uint32_t keys[TILE];
    };

    static __device__ void run(swg::Task<SortTile> &task, const Stretch &stretch) {
        uint32_t *tile = task.args.written_by(0) + stretch.first;
        uint32_t *keys = task.scratch.keys;
        for (uint32_t i = task.rank; i < TILE; i += width)
            keys[i] = tile[i];
        for (uint32_t run = 2; run <= TILE; run *= 2) {
            for (uint32_t distance = run / 2; distance > 0; distance /= 2) {
                task.sync();
                const uint32_t i = 2 * task.rank - (task.rank & (distance - 1));
                const uint32_t a = keys[i];
                const uint32_t b = keys[i + distance];
                if ((a > b) == ((i & run) == 0)) {
                    keys[i] = b;
                    keys[i + distance] = a;
                }
            }
        }
        task.sync();
        for (uint32_t i = task.rank; i < TILE; i += width)
            tile[i] = keys[i];
        if (task.rank == 0)
            task.fulfil(stretch.sorted);
    }
};

struct Halve : swg::Procedure {
    using Payload = Stretch;

    static __device__ void run(swg::Task<Halve> &task, const Stretch &stretch) {
        if (stretch.level == 0)
            return task.spawn<SortTile>(stretch);
        const swg::Join<Merge> merge = task.fork<Merge>(stretch, 2);
        const uint32_t below = stretch.level - 1;
        task.spawn<Halve>({merge.promise(), stretch.first, below});
        task.spawn<Halve>({merge.promise(), stretch.first + (TILE << below), below});
    }
};

// The keys are a shuffle of 0, 1, 2, ..., so each must end at its own place. Both steps are one to one.
__device__ void prepare(swg::Prepare &prepare, const Inputs &in) {
    for (const uint64_t i : prepare.share(in.count())) {
        uint64_t key = i;
        for (uint32_t round = 0; round < 3; round++) {
            key = key * (prepare.random(round) | 1) % in.count();
            key ^= key >> (in.levels + 9) / 2;
        }
        in.written_by(0)[i] = static_cast<uint32_t>(key);
    }
}

__device__ void start(swg::Start &start, const Inputs &in) { start.push<Halve>({{}, 0, in.levels}); }

__device__ void inspect(swg::Inspect &inspect, const Inputs &in) {
    for (const uint64_t i : inspect.share(in.count()))
        inspect.require(in.written_by(in.levels)[i] == i, "the keys are out of order at index", i);
}

__device__ void check(swg::Check &check, const Inputs &in) {
    check.expect("merges", check.tasks<Merged>(), (uint64_t{1} << in.levels) - 1);
    check.work(in.count());
}
