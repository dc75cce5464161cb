// The Mandelbrot set by recursive subdivision, after Mariani and Silver. A warp computes the border of a square. If
// that has one colour, so has the inside, which a team fills. If not, the square is quartered, or if it is small, a
// thread computes each pixel.
//
//     swingle bench --plugin examples/subdivide.cu side=4Ki,8Ki
#include <swingle/plugin.cuh>
#include <swingle/team.cuh>

SWG_WORKLOAD("subdivide", "the Mandelbrot set, by subdividing squares", Square, Fill, Pixel, unit = "pixels");

constexpr uint32_t FIRST_SQUARES = 16; // along each side
constexpr uint32_t SMALLEST = 16;

struct Inputs {
    SWG_PARAM(uint32_t, side, 8Ki, "of the image; rounded down to a power of two", cpu = 64, min = 64, max = 32Ki);
    SWG_PARAM(uint32_t, limit, 512, "iterations", cpu = 16, min = 1, max = 65534);
    SWG_BUFFER(uint16_t, image, uint64_t{side} * side);

    __device__ uint32_t pixels() const { return 1U << swg::highest_bit(side); }
    __device__ uint16_t &at(uint32_t x, uint32_t y) const { return image[uint64_t{y} * pixels() + x]; }

    // From 1, so that 0 means unpainted. Explicit FMAs make every kernel round alike.
    __device__ uint16_t colour(uint32_t x, uint32_t y) const {
        const float step = 2.0F / static_cast<float>(pixels());
        const float c_re = fmaf(static_cast<float>(x), step, -1.5F);
        const float c_im = fmaf(static_cast<float>(y), step, -1.0F);
        float re = 0;
        float im = 0;
        uint32_t steps = 0;
        for (; steps < limit && fmaf(re, re, im * im) < 4; steps++) {
            const float next_re = fmaf(re, re, fmaf(-im, im, c_re));
            im = fmaf(2 * re, im, c_im);
            re = next_re;
        }
        return static_cast<uint16_t>(steps + 1);
    }
};

struct Area {
    uint32_t x, y, size;
};

struct Pixel : swg::Procedure {
    using Args = Inputs;
    using Payload = Area;

    static __device__ Payload at(const Area &area, uint64_t index) {
        const auto i = static_cast<uint32_t>(index);
        return {area.x + i % area.size, area.y + i / area.size, 1};
    }

    static __device__ void run(swg::Task<Pixel> &task, const Area &pixel) {
        task.args.at(pixel.x, pixel.y) = task.args.colour(pixel.x, pixel.y);
    }
};

struct Fill : swg::Procedure {
    static constexpr uint32_t width = 128;
    using Args = Inputs;
    struct Payload {
        Area area;
        uint16_t colour;
    };

    static __device__ void run(swg::Task<Fill> &task, const Payload &fill) {
        const Area &area = fill.area;
        for (uint32_t i = task.rank; i < area.size * area.size; i += width)
            task.args.at(area.x + i % area.size, area.y + i / area.size) = fill.colour;
    }
};

struct Square : swg::Procedure {
    static constexpr uint32_t width = 32;
    using Args = Inputs;
    using Payload = Area;

    static __device__ void run(swg::Task<Square> &task, const Area &area) {
        const uint16_t corner = task.args.colour(area.x, area.y);
        uint32_t others = 0;
        for (uint32_t i = task.rank; i < 4 * area.size; i += width) {
            const uint32_t along = i % area.size;
            const uint32_t across = i / area.size % 2 * (area.size - 1);
            const bool is_row = i < 2 * area.size;
            others +=
                task.args.colour(area.x + (is_row ? along : across), area.y + (is_row ? across : along)) != corner;
        }
        others = swg::team_reduce(task, others, [](uint32_t a, uint32_t b) { return a + b; });

        const uint32_t half = area.size / 2;
        if (others != 0 && area.size > SMALLEST && task.rank < 4)
            task.spawn<Square>({area.x + task.rank % 2 * half, area.y + task.rank / 2 * half, half});
        else if (others != 0 && area.size <= SMALLEST && task.rank == 0)
            task.spawn_range<Pixel>(area, uint64_t{area.size} * area.size);
        else if (others == 0 && task.rank == 0)
            task.spawn<Fill>({area, corner});
    }
};

__device__ void start(swg::Start &start, const Inputs &in) {
    const uint32_t size = swg::greatest(in.pixels() / FIRST_SQUARES, 2 * SMALLEST);
    for (uint32_t y = 0; y < in.pixels(); y += size)
        for (uint32_t x = 0; x < in.pixels(); x += size)
            start.push<Square>({x, y, size});
}

// A fill may hide a speck that lies between the border's pixels, but the first squares' borders are exact.
__device__ void inspect(swg::Inspect &inspect, const Inputs &in) {
    const uint32_t size = swg::greatest(in.pixels() / FIRST_SQUARES, 2 * SMALLEST);
    for (const uint64_t i : inspect.share(uint64_t{in.pixels()} * in.pixels())) {
        const auto x = static_cast<uint32_t>(i % in.pixels());
        const auto y = static_cast<uint32_t>(i / in.pixels());
        inspect.require(in.at(x, y) != 0, "a pixel is unpainted, at index", i);
        if (x % size == 0 || y % size == 0)
            inspect.require(in.at(x, y) == in.colour(x, y), "a pixel has the wrong colour, at index", i);
    }
}

__device__ void check(swg::Check &check, const Inputs &in) {
    check.report("squares", check.tasks<Square>());
    check.report("fills", check.tasks<Fill>());
    check.work(static_cast<double>(in.pixels()) * in.pixels());
}
