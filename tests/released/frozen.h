/* The files of every release's folder, which are built in so that the tests can be moved. */
#ifndef TESTS_RELEASED_FROZEN_H
#define TESTS_RELEASED_FROZEN_H

#include <criterion/criterion.h>
#include <criterion/parameterized.h>

#include "tests/support/harness.h"

/* Under their paths in the source tree; ends with a NULL name. */
extern const swg_source released_sources[];
extern const size_t released_source_count;

/* A file's path within its release's folder. */
const char *frozen_path(const swg_source *file);

/* The parameters of a test that runs once for each file whose frozen_path matches: their indices. The second pattern
 * is the exhaustive sweep's. Both are as in a shell with extglob. */
struct criterion_test_params frozen_files(const char *usual_pattern, const char *exhaustive_pattern);

/* Copies a release's folder into the current one. The path is its own, or that of a file in it. */
void frozen_unpack(const char *path);

#endif
