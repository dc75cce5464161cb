/* A run's trace as Chrome trace JSON. */
#include "runtime/error.h"
#include "runtime/program.h"

swg_status swg_program_write_trace(swg_program *program, const char *path) {
    SWG_REQUIRE(program);
    SWG_REQUIRE(path);
    return swg_fail(SWG_ERROR_INVALID, "the program has no trace");
}
