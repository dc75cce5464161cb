#include <math.h>

#include "common/formats/npy.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    struct problem problem = {0};
    struct npy_array array;
    if (!npy_parse(bytes, size, FUZZ_PATH, &array, &problem))
        return check_refusal(&problem);

    assert(array.rows > 0 && array.columns > 0 && array.rows <= size / sizeof(float) / array.columns);
    for (size_t i = 0; i < array.rows * array.columns; i++)
        assert(isfinite(array.values[i]));
    npy_free(&array);
    return 0;
}
