// C = A × Bᵀ on tensor cores, from bf16 to float. A task is one tile of C.
//
// On sm_90 the tile is two warpgroups' wgmma, fed by cp.async through four stages of scratch memory. With `wmma=1`, and
// on other GPUs from sm_80 on, it is plain WMMA. The CPU back end runs the stages, with loops in place of wgmma.
//
//     swingle bench --plugin examples/tensor_cores.cu n=4096,8192 wmma=0,1 --policy steal
#include <swingle/plugin.cuh>

SWG_WORKLOAD("tensor-cores", "multiplies square bf16 matrices", Tile, unit = "flops");

SWG_CONSTANT(bool, wmma, 0, "use WMMA even where there is wgmma");

constexpr uint32_t ROWS = 128, COLUMNS = 256; // of a tile
constexpr uint32_t THREADS = 256;

struct Inputs {
    SWG_PARAM(uint32_t, n, 8192, "rows and columns; a multiple of 256", cpu = 256, min = 256, max = 32768);
    SWG_BUFFER(uint16_t, a, cells()); // the bits of bf16 values
    SWG_BUFFER(uint16_t, b, cells());
    SWG_BUFFER(float, c, cells());
    SWG_BUFFER(uint32_t, tiles_taken, 1);
    SWG_BUFFER(uint64_t, b_sums, n); // for the check

    __device__ uint64_t cells() const { return uint64_t{n} * n; }
};

__device__ float from_bf16(uint16_t bits) { return __uint_as_float(uint32_t{bits} << 16); }

// ---- With wgmma ----

// 64 values from each of a tile's rows of A, and then of B. In wgmma's 128-byte swizzle, quad q of row r lies at
// q ^ r % 8.
struct alignas(1024) Stage {
    static constexpr uint32_t DEPTH = 64, QUADS = 8;
    swg::Quad rows[ROWS + COLUMNS][QUADS];
};

// A thread's part of its warpgroup's 64 rows.
struct Sums {
    float values[COLUMNS / 2];

    static __device__ uint32_t row(uint32_t rank, uint32_t i) { return rank / 32 * 16 + rank % 32 / 4 + i / 2 % 2 * 8; }
    static __device__ uint32_t column(uint32_t rank, uint32_t i) { return i / 4 * 8 + rank % 4 * 2 + i % 2; }
};

#ifdef __CUDA_ARCH_FEAT_SM90_ALL
#define PTX(text) asm volatile(text ::: "memory")
#define PTX_ON_SUMS(text) asm volatile(text : SUMS::"memory") // the compiler moves no use of the sums across it
#define SUMS_4(i) "+f"(sums.values[i]), "+f"(sums.values[i + 1]), "+f"(sums.values[i + 2]), "+f"(sums.values[i + 3])
#define SUMS_16(i) SUMS_4(i), SUMS_4(i + 4), SUMS_4(i + 8), SUMS_4(i + 12)
#define SUMS SUMS_16(0), SUMS_16(16), SUMS_16(32), SUMS_16(48), SUMS_16(64), SUMS_16(80), SUMS_16(96), SUMS_16(112)
#define TEN(t) "%" #t "0,%" #t "1,%" #t "2,%" #t "3,%" #t "4,%" #t "5,%" #t "6,%" #t "7,%" #t "8,%" #t "9,"

// In quads: the address, a step that this layout does not use, and the step between groups of 8 rows. Bit 62 picks the
// swizzle.
__device__ uint64_t descriptor(const swg::Quad *first) {
    const uint32_t address = uint32_t(__cvta_generic_to_shared(first)) % (1 << 18) / 16;
    return address | 1 << 16 | uint64_t{8 * Stage::QUADS} << 32 | 1ULL << 62;
}

// Adds the product of a quarter of the stage, which is two quads of each row.
__device__ __forceinline__ void start_product(Sums &sums, const Stage &stage, uint32_t rank, uint32_t quarter) {
    asm volatile("wgmma.mma_async.sync.aligned.m64n256k16.f32.bf16.bf16 {"                            //
                 TEN() TEN(1) TEN(2) TEN(3) TEN(4) TEN(5) TEN(6) TEN(7) TEN(8) TEN(9) TEN(10) TEN(11) //
                 "%120,%121,%122,%123,%124,%125,%126,%127}, %128, %129, 1, 1, 1, 0, 0;"
                 : SUMS
                 : "l"(descriptor(stage.rows[rank / 128 * 64] + 2 * quarter)),
                   "l"(descriptor(stage.rows[ROWS] + 2 * quarter)));
}
#else
#define PTX(text)
#define PTX_ON_SUMS(text)

__device__ void start_product(Sums &sums, const Stage &stage, uint32_t rank, uint32_t quarter) {
    const auto at = [&](uint32_t row, uint32_t k) {
        return from_bf16(reinterpret_cast<const uint16_t *>(&stage.rows[row][k / 8 ^ row % 8])[k % 8]);
    };
    for (uint32_t i = 0; i < COLUMNS / 2; i++)
        for (uint32_t k = 16 * quarter; k < 16 * quarter + 16; k++)
            sums.values[i] += at(Sums::row(rank, i), k) * at(ROWS + Sums::column(rank, i), k);
}
#endif

struct ByWgmma {
    static constexpr uint32_t STAGES = 4; // two that are loading, and two that products may be reading
    Stage stages[STAGES];

    template <class Task>
    __device__ __forceinline__ void multiply(Task &task, const uint16_t *a, const uint16_t *b, float *c, uint32_t n) {
        const uint32_t rank = task.rank, steps = n / Stage::DEPTH;
        const uint32_t own_row = rank / Stage::QUADS, quad = rank % Stage::QUADS;
        // Past the end it loads the first steps again: a branch between two wgmma would make each wait for the last.
        const auto start_load = [&](uint32_t step, uint32_t quarter) {
            swg::Quad *to = &stages[step % STAGES].rows[own_row][quad ^ own_row % 8];
            const uint32_t from = (own_row * steps + (step < steps ? step : step - steps)) * Stage::QUADS + quad;
            for (uint32_t row = 32 * quarter; row < ROWS + COLUMNS; row += 128)
                swg::copy_async(to + row * Stage::QUADS,
                                reinterpret_cast<const swg::Quad *>(row < ROWS ? a : b) +
                                    (from + (row < ROWS ? row : row - ROWS) * steps * Stage::QUADS));
            if (quarter == 3)
                PTX("cp.async.commit_group;");
        };

        Sums sums{};
        for (uint32_t i = 0; i < 8; i++)
            start_load(i / 4, i % 4);
#pragma unroll 1
        for (uint32_t step = 0; step < steps; step++) {
            PTX("cp.async.wait_group 1;");
            PTX("fence.proxy.async.shared::cta;"); // shows this thread's copies to wgmma
            task.sync();                           // and all have finished the product of step - 2
            PTX_ON_SUMS("wgmma.fence.sync.aligned;");
            for (uint32_t quarter = 0; quarter < 4; quarter++) {
                start_product(sums, stages[step % STAGES], rank, quarter);
                start_load(step + 2, quarter);
            }
            PTX("wgmma.commit_group.sync.aligned;");
            PTX("wgmma.wait_group.sync.aligned 1;");
        }
        PTX_ON_SUMS("wgmma.wait_group.sync.aligned 0;");
        swg::wait_for_copies();
#pragma unroll
        for (uint32_t i = 0; i < COLUMNS / 2; i += 2)
            __stcs(reinterpret_cast<float2 *>(c + Sums::row(rank, i) * n + Sums::column(rank, i)),
                   make_float2(sums.values[i], sums.values[i + 1]));
    }
};

// ---- With WMMA: each warp takes 64 × 64, straight from global memory ----

#ifdef __CUDACC__
#include <mma.h>

struct ByWmma {
    template <class Task>
    __device__ __forceinline__ void multiply(Task &task, const uint16_t *a, const uint16_t *b, float *c, uint32_t n) {
        using namespace nvcuda::wmma;
        const uint32_t row = task.rank / 128 * 64, column = task.rank / 32 % 4 * 64;
        fragment<accumulator, 16, 16, 16, float> sums[16];
        for (auto &sum : sums)
            fill_fragment(sum, 0);
        for (uint32_t k = 0; k < n; k += 16) {
            fragment<matrix_a, 16, 16, 16, __nv_bfloat16, row_major> left[4];
            fragment<matrix_b, 16, 16, 16, __nv_bfloat16, col_major> right[4];
            for (uint32_t i = 0; i < 4; i++) {
                load_matrix_sync(left[i], reinterpret_cast<const __nv_bfloat16 *>(a + (row + 16 * i) * n + k), n);
                load_matrix_sync(right[i], reinterpret_cast<const __nv_bfloat16 *>(b + (column + 16 * i) * n + k), n);
            }
            for (uint32_t i = 0; i < 16; i++)
                mma_sync(sums[i], left[i / 4], right[i % 4], sums[i]);
        }
        for (uint32_t i = 0; i < 16; i++)
            store_matrix_sync(c + (row + i / 4 * 16) * n + column + i % 4 * 16, sums[i], n, mem_row_major);
    }
};
#endif

#if defined __CUDA_ARCH_FEAT_SM90_ALL
#include <type_traits>
using Method = std::conditional_t<wmma, ByWmma, ByWgmma>;
#elif defined __CUDACC__
using Method = ByWmma;
#else
using Method = ByWgmma;
#endif

// ---- The task ----

struct Tile : swg::Procedure {
    static constexpr uint32_t width = THREADS;
    using Args = Inputs;
    struct Payload {};
    struct Scratch {
        Method method;
        uint32_t tile;
    };

    // Tiles are taken in order, down bands of 16, so that those running together share their rows in the L2 cache.
    static __device__ void run(swg::Task<Tile> &task, const Payload &) {
        const Inputs &in = task.args;
        if (task.rank == 0)
            task.scratch.tile = atomicAdd(in.tiles_taken, 1);
        task.sync();
        const uint32_t band_tiles = 16 * (in.n / COLUMNS), tile = task.scratch.tile % band_tiles;
        const uint32_t top = task.scratch.tile / band_tiles * 16, height = min(16U, in.n / ROWS - top);
        const uint64_t row = (top + tile % height) * ROWS, column = tile / height * COLUMNS;
        task.scratch.method.multiply(task, in.a + row * in.n, in.b + column * in.n, in.c + row * in.n + column, in.n);
    }
};

// ---- The check. The values are whole and small, so all sums are exact. For random r, C r must be A (Bᵀ r). ----

template <class Hook>
__device__ uint16_t random_bf16(Hook &hook, uint64_t key) {
    return uint16_t(__float_as_uint(float(int(hook.random(key) % 15) - 7)) >> 16);
}

__device__ void prepare(swg::Prepare &prepare, const Inputs &in) {
    for (uint64_t i : prepare.share(in.cells())) {
        in.a[i] = random_bf16(prepare, in.n + i);
        in.b[i] = random_bf16(prepare, in.n + in.cells() + i);
        atomicAdd(&in.b_sums[i % in.n], int64_t(from_bf16(in.b[i])) * prepare.random(i / in.n));
    }
}

__device__ void start(swg::Start &start, const Inputs &in) {
    for (uint32_t i = 0; i < in.cells() / (ROWS * COLUMNS) && in.n % COLUMNS == 0; i++)
        start.push<Tile>({});
}

__device__ void inspect(swg::Inspect &inspect, const Inputs &in) {
    for (uint64_t row : inspect.share(in.n)) {
        uint64_t difference = 0;
        for (uint64_t i = 0; i < in.n; i++)
            difference += int64_t(in.c[row * in.n + i]) * inspect.random(i) -
                          int64_t(from_bf16(in.a[row * in.n + i])) * in.b_sums[i];
        inspect.require(difference == 0, in.n % COLUMNS == 0 ? "C is wrong in row" : "n is no multiple of 256; row",
                        row);
    }
}

__device__ void check(swg::Check &check, const Inputs &in) { check.work(2 * in.cells() * in.n); }
