/* Compiling a unit to a cubin with NVRTC. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/backend/backend.h"
#include "runtime/backend/cuda/linker.h"
#include "runtime/backend/cuda/standard_headers.h"
#include "runtime/backend/cuda/target.h"
#include "runtime/backend/cuda/toolkit.h"
#include "runtime/backend/cuda/zeroing_hazard.h"
#include "runtime/base/error.h"
#include "runtime/compile/elf_image.h"

/* Procedures share plain C headers with their host code, whose functions carry no __device__. */
static const char *const fixed_options[] = {"--std=c++17", "--device-as-default-execution-space", "--ptxas-options=-v",
                                            "--generate-line-info"};
enum { FIXED_OPTIONS = sizeof fixed_options / sizeof *fixed_options };

static swg_status identify(int architecture, char identity[SWG_IDENTITY_BYTES]) {
    struct swg_toolkit toolkit;
    SWG_TRY(swg_toolkit_find(&toolkit));
    int length = snprintf(identity, SWG_IDENTITY_BYTES, "nvrtc %d %lld cub %ld sm_%d mend %d std %d", toolkit.version,
                          toolkit.library_bytes, toolkit.cub_version, architecture, SWG_ZEROING_HAZARD_REVISION,
                          SWG_STANDARD_HEADERS_REVISION);
    for (size_t i = 0; i < FIXED_OPTIONS; i++)
        length += snprintf(identity + length, SWG_IDENTITY_BYTES - (size_t)length, " %s", fixed_options[i]);
    return SWG_OK;
}

/* For a failure that is not the program's fault. */
static swg_status check(const struct swg_toolkit *toolkit, nvrtcResult result) {
    if (result == NVRTC_SUCCESS)
        return SWG_OK;
    return swg_fail(result == NVRTC_ERROR_OUT_OF_MEMORY ? SWG_ERROR_MEMORY : SWG_ERROR_UNAVAILABLE, "NVRTC failed: %s",
                    toolkit->nvrtcGetErrorString(result));
}

static nvrtcResult create(const struct swg_toolkit *toolkit, const struct swg_unit *unit, nvrtcProgram *program) {
    const size_t room = unit->sources.count + swg_standard_header_count;
    const char **names = calloc(2 * room, sizeof *names);
    if (names == NULL)
        return NVRTC_ERROR_OUT_OF_MEMORY;
    const char **texts = names + room;
    size_t count = 0;
    for (size_t i = 0; i < room; i++) {
        const bool is_standard = i >= unit->sources.count;
        const swg_source file = is_standard ? swg_standard_headers[i - unit->sources.count] : unit->sources.files[i];
        if (is_standard && swg_sources_find(&unit->sources, file.name) != NULL)
            continue;
        names[count] = file.name;
        texts[count++] = file.text;
    }
    const nvrtcResult result =
        toolkit->nvrtcCreateProgram(program, unit->text, SWG_UNIT_NAME, (int)count, texts, names);
    free(names);
    return result;
}

/* What a second try may change. */
struct variant {
    uint32_t launch_warps; /* 0 unless the program launches from the device */
    uint32_t least_blocks; /* resident on a multiprocessor; 0 leaves that to the kernel */
};

static nvrtcResult run_nvrtc(const struct swg_toolkit *toolkit, nvrtcProgram program, const struct swg_target *target,
                             struct variant variant) {
    char include[PATH_MAX + 8];
    char cccl[PATH_MAX + 8];
    char runtime_include[PATH_MAX + 8];
    (void)snprintf(include, sizeof include, "-I%s", toolkit->include);
    (void)snprintf(cccl, sizeof cccl, "-I%s/cccl", toolkit->include);
    (void)snprintf(runtime_include, sizeof runtime_include, "-I%s", toolkit->runtime_include);

    const char *options[FIXED_OPTIONS + 8];
    memcpy(options, fixed_options, sizeof fixed_options);
    int count = FIXED_OPTIONS;
    options[count++] = target->option;
    char warps[48];
    (void)snprintf(warps, sizeof warps, "-DSWG_DEVICE_LAUNCH_WARPS=%u", variant.launch_warps);
    char blocks[48];
    (void)snprintf(blocks, sizeof blocks, "-DSWG_LEAST_BLOCKS=%u", variant.least_blocks);
    if (variant.least_blocks != 0)
        options[count++] = blocks;
    if (variant.launch_warps != 0) {
        options[count++] = "--relocatable-device-code=true";
        options[count++] = warps;
    }
    if (toolkit->version >= 12090)
        options[count++] = "--no-cache"; /* a hit in the driver's own cache would skip the assembler's report */
    if (toolkit->include[0] != '\0') {
        options[count++] = cccl;
        options[count++] = include;
    }
    if (toolkit->runtime_include[0] != '\0')
        options[count++] = runtime_include;
    return toolkit->nvrtcCompileProgram(program, count, options);
}

struct tally {
    uint32_t sum;
    uint32_t most;
};

/* Of the numbers that stand before `words` in the assembler's report. */
static struct tally tally_before(const char *log, const char *words) {
    struct tally tally = {0};
    for (const char *found = strstr(log, words); found != NULL; found = strstr(found + 1, words)) {
        const char *digits = found;
        while (digits > log && digits[-1] >= '0' && digits[-1] <= '9')
            digits--;
        const uint32_t number = (uint32_t)strtoul(digits, NULL, 10);
        tally.sum += number;
        tally.most = number > tally.most ? number : tally.most;
    }
    return tally;
}

static swg_status explain(const struct swg_toolkit *toolkit, nvrtcResult result, const char *log) {
    SWG_TRY(swg_fail_if_brief(log));
    const bool lacks_cub = toolkit->include[0] == '\0' && (strstr(log, "cub/") || strstr(log, "cuda/std/"));
    return swg_fail(SWG_ERROR_COMPILE, "the program does not compile (%s):\n%s",
                    lacks_cub ? "CUB was not found, nor libcu++; set CUDA_HOME, or pip install 'swingle[cuda]'"
                              : toolkit->nvrtcGetErrorString(result),
                    log);
}

/* Of the kernels that run tasks. The log names each kernel, and then tells what it has used. */
static uint32_t most_registers(const char *log) {
    static const char entry[] = "entry function '";
    static const char used[] = ": Used ";
    uint32_t most = 0;
    for (const char *name = strstr(log, entry); name != NULL; name = strstr(name, entry)) {
        name += strlen(entry);
        const char *found = strstr(name, used);
        const bool runs_tasks = strncmp(name, SWG_GATHER_KERNEL, strlen(SWG_GATHER_KERNEL)) != 0 &&
                                strncmp(name, SWG_EPILOGUE_KERNEL, strlen(SWG_EPILOGUE_KERNEL)) != 0;
        const uint32_t registers = found && runs_tasks ? (uint32_t)strtoul(found + strlen(used), NULL, 10) : 0;
        most = registers > most ? registers : most;
    }
    return most;
}

static swg_status read_log(const struct swg_toolkit *toolkit, nvrtcProgram program, nvrtcResult result,
                           struct swg_binary *binary) {
    if (result == NVRTC_ERROR_OUT_OF_MEMORY)
        return check(toolkit, result);
    size_t bytes = 0;
    SWG_TRY(check(toolkit, toolkit->nvrtcGetProgramLogSize(program, &bytes)));
    char *log = calloc(bytes + 1, 1);
    if (log == NULL)
        return swg_out_of_memory();
    swg_status status = check(toolkit, toolkit->nvrtcGetProgramLog(program, log));
    if (status == SWG_OK && result != NVRTC_SUCCESS) {
        status = explain(toolkit, result, log);
    } else {
        binary->registers = most_registers(log);
        binary->spill_bytes = tally_before(log, " bytes spill stores").sum;
        binary->own_shared_bytes = tally_before(log, " bytes smem").most;
    }
    free(log);
    return status;
}

static swg_status read_cubin(const struct swg_toolkit *toolkit, nvrtcProgram program, struct swg_binary *binary) {
    SWG_TRY(check(toolkit, toolkit->nvrtcGetCUBINSize(program, &binary->bytes)));
    if (binary->bytes == 0)
        return swg_fail(SWG_ERROR_COMPILE, "NVRTC produced no cubin");
    binary->image = malloc(binary->bytes);
    if (binary->image == NULL)
        return swg_out_of_memory();
    return check(toolkit, toolkit->nvrtcGetCUBIN(program, binary->image));
}

static swg_status compile_with(const struct swg_unit *unit, const struct swg_target *target, struct variant variant,
                               struct swg_binary *binary) {
    struct swg_toolkit toolkit;
    SWG_TRY(swg_toolkit_find(&toolkit));
    nvrtcProgram program = NULL;
    SWG_TRY(check(&toolkit, create(&toolkit, unit, &program)));
    swg_status status = read_log(&toolkit, program, run_nvrtc(&toolkit, program, target, variant), binary);
    if (status == SWG_OK)
        status = read_cubin(&toolkit, program, binary);
    toolkit.nvrtcDestroyProgram(&program);
    return status;
}

enum { REGISTER_STEP = 8, THREAD_REGISTERS = 255 };

/* On a multiprocessor, whose four schedulers each have registers for their own warps. */
static uint32_t blocks_that_fit(uint32_t registers, uint32_t block_threads) {
    enum { SCHEDULERS = 4, LANE_REGISTERS = 512, WARP_LANES = 32 };
    const uint32_t steps = (registers + REGISTER_STEP - 1) / REGISTER_STEP;
    return SCHEDULERS * (LANE_REGISTERS / (steps * REGISTER_STEP)) * WARP_LANES / block_threads;
}

/* Returns the resident blocks to ask the assembler for in a second try, or 0 if none is needed.
 *
 * Where teams meet, it weighs registers against blocks. If it spills for that, it often does better when it is told the
 * number that it chose. Large spills reach a task's loops, and are worth giving up blocks. Elsewhere it takes what it
 * likes, and so may just miss a block that it could have had for nothing. */
static uint32_t blocks_to_retry_with(const struct swg_binary *binary) {
    enum { FEW_BYTES = 128, HARMLESS_BYTES = 384, FEW_REGISTERS = 96 };
    struct swg_layout layout;
    if (binary->registers == 0 || binary->registers >= THREAD_REGISTERS ||
        !swg_elf_read_symbol(binary->image, binary->bytes, "swg_program_layout", &layout, sizeof layout))
        return 0;
    const uint32_t blocks = blocks_that_fit(binary->registers, layout.block_threads);
    if (binary->spill_bytes > FEW_BYTES)
        return blocks < 2 ? 0 : binary->spill_bytes > HARMLESS_BYTES ? 1 : blocks;
    if (binary->spill_bytes != 0 || binary->registers <= FEW_REGISTERS)
        return 0;
    const uint32_t more = blocks_that_fit(binary->registers - REGISTER_STEP, layout.block_threads);
    return more > blocks ? more : 0;
}

/* The second try is dropped if it spills where the first did not. */
static swg_status compile_resident(const struct swg_unit *unit, const struct swg_target *target,
                                   struct swg_binary *binary) {
    SWG_TRY(compile_with(unit, target, (struct variant){0}, binary));
    const uint32_t blocks = blocks_to_retry_with(binary);
    if (blocks == 0)
        return SWG_OK;
    struct swg_binary second = *binary;
    second.image = NULL;
    const swg_status status = compile_with(unit, target, (struct variant){.least_blocks = blocks}, &second);
    const bool is_better = status == SWG_OK && (second.spill_bytes == 0 || binary->spill_bytes != 0);
    free(is_better ? binary->image : second.image);
    if (is_better)
        *binary = second;
    return status;
}

static swg_status compile_and_link(const struct swg_unit *unit, const struct swg_target *target,
                                   struct swg_binary *binary) {
    if (unit->mode->is_resident)
        return compile_resident(unit, target, binary);
    if (unit->mode->waves != SWG_WAVES_BY_DEVICE)
        return compile_with(unit, target, (struct variant){0}, binary);
    enum { MOST_WARPS = 32, FEWEST_WARPS = 8 }; /* see MOST_CREWS in wave_kernel.cuh */
    for (uint32_t warps = MOST_WARPS;; warps /= 2) {
        SWG_TRY(compile_with(unit, target, (struct variant){.launch_warps = warps}, binary));
        if (binary->spill_bytes == 0 || warps == FEWEST_WARPS)
            return swg_link_device_runtime(target, binary);
        free(binary->image);
        binary->image = NULL;
    }
}

static swg_status compile(const struct swg_unit *unit, int architecture, struct swg_binary *binary) {
    struct swg_target target;
    SWG_TRY(swg_target_choose(architecture, &target));
    SWG_TRY(compile_and_link(unit, &target, binary));
    if (swg_has_zeroing_hazard(target.architecture))
        swg_elf_visit_code(binary->image, binary->bytes, swg_mend_zeroing_hazards);
    return SWG_OK;
}

const struct swg_compiler swg_cuda_compiler = {identify, compile};
