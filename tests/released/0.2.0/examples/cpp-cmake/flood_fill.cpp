// Puts a run between two copies on this program's own stream, in this program's own device memory.
// It reads flood_fill.cu from the current folder. With no GPU, the CPU back end works on host memory.
#include <algorithm>
#include <cstdio>
#include <memory>
#include <random>
#include <stdexcept>
#include <vector>

#include <cuda_runtime_api.h>
#include <swingle/swingle.h>

#include "canvas.h"

namespace {

using Image = std::vector<uint32_t>;

void must(swg_status status) {
    if (status != SWG_OK)
        throw std::runtime_error(swg_last_error());
}

void must(cudaError_t error) {
    if (error != cudaSuccess)
        throw std::runtime_error(cudaGetErrorString(error));
}

class Painter {
public:
    explicit Painter(uint32_t first_pixel) {
        swg_runtime *new_runtime = nullptr;
        must(swg_runtime_create(nullptr, &new_runtime));
        runtime.reset(new_runtime);

        const swg_source file{"flood_fill.cu", nullptr};
        const char *const procedure = "Spread";
        swg_program_config config{};
        config.size = sizeof config;
        config.sources = &file;
        config.source_count = 1;
        config.procedures = &procedure;
        config.procedure_count = 1;
        swg_program *new_program = nullptr;
        must(swg_program_create(runtime.get(), &config, &new_program));
        program.reset(new_program);
        must(swg_program_push(program.get(), 0, &first_pixel, sizeof first_pixel, 1));
    }

    // Returns at once. The run takes its place on the stream like any kernel.
    void start(const Canvas &canvas, cudaStream_t stream) {
        swg_run_config run{};
        run.size = sizeof run;
        run.stream = stream;
        must(swg_program_set_args(program.get(), 0, &canvas, sizeof canvas));
        must(swg_program_start(program.get(), &run));
    }

    // Only this tells whether the run succeeded.
    void wait() { must(swg_program_wait(program.get(), SWG_WAIT_FOREVER)); }

private:
    // In this order, so that the program is destroyed first.
    std::unique_ptr<swg_runtime, decltype(&swg_runtime_destroy)> runtime{nullptr, swg_runtime_destroy};
    std::unique_ptr<swg_program, decltype(&swg_program_destroy)> program{nullptr, swg_program_destroy};
};

void paint_on_gpu(Painter &painter, Image &image, uint32_t side) {
    const size_t bytes = image.size() * sizeof image[0];
    cudaStream_t stream = nullptr;
    void *pixels = nullptr;
    must(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    must(cudaMalloc(&pixels, bytes));
    must(cudaHostRegister(image.data(), bytes, cudaHostRegisterDefault)); // or the copies would make the host wait

    must(cudaMemcpyAsync(pixels, image.data(), bytes, cudaMemcpyHostToDevice, stream));
    painter.start({static_cast<uint32_t *>(pixels), side}, stream);
    must(cudaMemcpyAsync(image.data(), pixels, bytes, cudaMemcpyDeviceToHost, stream));

    painter.wait();
    must(cudaStreamSynchronize(stream));
    must(cudaHostUnregister(image.data()));
    must(cudaFree(pixels));
    must(cudaStreamDestroy(stream));
}

Image random_walls(uint32_t side) {
    Image image(size_t{side} * side, WALL);
    std::minstd_rand random(side);
    for (uint32_t y = 1; y + 1 < side; y++)
        for (uint32_t x = 1; x + 1 < side; x++)
            image[y * side + x] = random() % 10 < 3 ? WALL : BLANK;
    return image;
}

Image painted_serially(Image image, uint32_t side, uint32_t first_pixel) {
    for (std::vector<uint32_t> stack{first_pixel}; !stack.empty();) {
        const uint32_t pixel = stack.back();
        stack.pop_back();
        for (const uint32_t next : {pixel - 1, pixel + 1, pixel - side, pixel + side}) {
            if (image[next] == BLANK) {
                image[next] = PAINTED;
                stack.push_back(next);
            }
        }
    }
    return image;
}

} // namespace

int main() try {
    const bool has_gpu = swg_device_count() > 0;
    const uint32_t side = has_gpu ? 2048 : 64;
    const uint32_t centre = side / 2 * side + side / 2;
    Image image = random_walls(side);
    const Image expected = painted_serially(image, side, centre);

    Painter painter(centre);
    if (has_gpu) {
        paint_on_gpu(painter, image, side);
    } else {
        painter.start({image.data(), side}, nullptr);
        painter.wait();
    }
    std::printf("painted %td of %zu pixels on the %s: %s\n", std::count(image.begin(), image.end(), PAINTED),
                image.size(), has_gpu ? "GPU" : "CPU", image == expected ? "right" : "wrong");
    return image == expected ? 0 : 1;
} catch (const std::exception &error) {
    std::fprintf(stderr, "flood_fill: %s\n", error.what());
    return 1;
}
