#include "runtime/compile/binary.h"

#include "runtime/base/error.h"
#include "runtime/compile/cache.h"
#include "runtime/compile/elf_image.h"

static swg_status find_or_compile(const struct swg_unit *unit, const struct swg_compiler *compiler, int architecture,
                                  struct swg_binary *binary) {
    char identity[SWG_IDENTITY_BYTES];
    SWG_TRY(compiler->identify(architecture, identity));
    const struct swg_cache_key key = swg_cache_key(unit, identity);
    binary->mode = unit->mode;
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
