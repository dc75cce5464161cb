// N-queens: a task places one more queen in every safe way. Near the leaves, tasks would be too small to pay for
// themselves, so the last rows are searched in a loop. Sweep `serial` to see where that begins to pay.
//
//     swingle bench --plugin examples/queens.cu serial=0,2,4,6 --policy steal
#include <swingle/plugin.cuh>

SWG_WORKLOAD("queens", "counts the ways to place n queens so that none attacks another", Place, unit = "placements");

SWG_CONSTANT(uint32_t, serial, 4, "last rows that a task searches by itself", max = 10);

struct Inputs {
    SWG_PARAM(uint32_t, n, 14, "the board's side", cpu = 8, min = 1, max = 18);
};

// A bit for each square of the next row that is attacked from above, from the left and from the right.
struct Board {
    uint32_t columns, falling, rising;
    uint32_t rows_left;

    __device__ uint32_t safe_squares(uint32_t n) const { return ~(columns | falling | rising) & ((1U << n) - 1); }
    __device__ Board with_queen(uint32_t square) const {
        return {columns | square, (falling | square) << 1, (rising | square) >> 1, rows_left - 1};
    }
};

struct Place : swg::Procedure {
    using Args = Inputs;
    using Payload = Board;
    struct Totals {
        swg::Sum<uint64_t> placements;
        swg::Sum<uint64_t> solutions;
    };

    // The recursion is the compiler's: a GPU thread has little stack.
    template <uint32_t Depth>
    static __device__ void search(swg::Task<Place> &task, const Board &board) {
        for (uint32_t safe = board.safe_squares(task.args.n); safe != 0; safe &= safe - 1) {
            const Board next = board.with_queen(safe & -safe);
            task.totals.placements.add(1);
            if (next.rows_left == 0)
                task.totals.solutions.add(1);
            else if (Depth == 0 && next.rows_left >= serial)
                task.spawn<Place>(next);
            else if constexpr (Depth + 1 < serial)
                search<Depth + 1>(task, next);
        }
    }

    static __device__ void run(swg::Task<Place> &task, const Board &board) { search<0>(task, board); }
};

__device__ void start(swg::Start &start, const Inputs &in) { start.push<Place>({0, 0, 0, in.n}); }

__device__ void check(swg::Check &check, const Inputs &in) {
    // Sequence A000170 of the OEIS.
    const uint64_t known[] = {1,   1,    0,     0,     2,      10,      4,        40,       92,       352,
                              724, 2680, 14200, 73712, 365596, 2279184, 14772512, 95815104, 666090624};
    const Place::Totals totals = check.totals<Place>();
    check.expect("solutions", totals.solutions, known[in.n]);
    check.report("placements", totals.placements);
    check.work(totals.placements);
}
