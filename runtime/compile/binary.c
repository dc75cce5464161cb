#include "runtime/compile/binary.h"

#include <stdlib.h>

#include "runtime/backend/backend.h"
#include "runtime/base/error.h"
#include "runtime/base/sized.h"
#include "runtime/compile/cache.h"
#include "runtime/compile/elf_image.h"

static swg_status find_or_compile(const struct swg_unit *unit, const struct swg_compiler *compiler, int architecture,
                                  struct swg_binary *binary) {
    char identity[SWG_IDENTITY_BYTES];
    SWG_TRY(compiler->identify(architecture, identity));
    const struct swg_cache_key key = swg_cache_key(unit, identity);
    binary->scheduled = unit->scheduled;
    binary->cached = swg_cache_load(key, binary);
    if (!binary->cached) {
        SWG_TRY(compiler->compile(unit, architecture, binary));
        swg_cache_store(key, binary);
    }
    if (!swg_elf_read_symbol(binary->image, binary->bytes, "swg_program_layout", &binary->layout,
                             sizeof binary->layout))
        return swg_fail(SWG_ERROR_COMPILE, "the compiled program does not describe itself");
    return SWG_OK;
}

swg_status swg_binary_obtain(const swg_program_config *config, const struct swg_compiler *compiler, int architecture,
                             struct swg_binary *binary) {
    *binary = (struct swg_binary){0};
    struct swg_unit unit;
    swg_status status = swg_unit_compose(config, &unit);
    if (status == SWG_OK)
        status = find_or_compile(&unit, compiler, architecture, binary);
    swg_unit_release(&unit);
    return status;
}

static uint64_t least_shared_bytes(const struct swg_binary *binary) {
    const struct swg_layout *layout = &binary->layout;
    uint64_t worker_bytes = layout->worker_shared_bytes;
    for (uint32_t queue = 0; queue < layout->deque_count; queue++)
        worker_bytes += (uint64_t)layout->queues[queue].quads * SWG_QUAD_BYTES;
    return layout->block_shared_bytes + (binary->scheduled ? layout->block_workers * worker_bytes : 0);
}

swg_status swg_compile(const swg_program_config *config, int architecture, swg_kernel_info *info) {
    SWG_REQUIRE(config);
    SWG_REQUIRE(info);
    swg_program_config settings;
    SWG_TRY(swg_sized_read(&settings, sizeof settings, config));
    const struct swg_backend_ops *backend = architecture == 0 ? &swg_cpu_backend : &swg_cuda_backend;
    struct swg_binary binary;
    const swg_status status = swg_binary_obtain(&settings, backend->compiler, architecture, &binary);
    free(binary.image);
    SWG_TRY(status);
    const swg_kernel_info found = {.registers = binary.registers,
                                   .spill_bytes = binary.spill_bytes,
                                   .block_threads = binary.layout.block_threads,
                                   .cached = binary.cached,
                                   .least_shared_bytes = least_shared_bytes(&binary)};
    return swg_sized_write(info, &found, sizeof found);
}
