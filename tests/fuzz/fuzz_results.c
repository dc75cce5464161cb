#include <math.h>

#include "bench/results/comparison.h"
#include "bench/results/groups.h"
#include "bench/results/text.h"
#include "common/formats/source.h"
#include "tests/fuzz/fuzz.h"

static void check_printable(struct pool *pool, const char *text) { assert(strcmp(printable(pool, text), text) == 0); }

/* No file is faster or slower than itself. */
static void check_file(struct results_file *file, struct pool *pool) {
    check_printable(pool, file->command);
    struct results_file twin = *file;
    struct results sides[] = {{.files = file, .file_count = 1}, {.files = &twin, .file_count = 1}};
    for (struct results *side = sides; side < sides + 2; side++) {
        side->records.all = pool_array(pool, file->record_count, sizeof(const struct record *));
        for (size_t i = 0; i < file->record_count; i++) {
            struct record *record = pool_array(pool, 1, sizeof *record);
            *record = file->records[i];
            record->file = side->files;
            side->records.all[side->records.count++] = record;
            check_printable(pool, case_label(pool, record));
            assert((record->state == RECORD_TIMED) == (record->sample_count > 0) && isfinite(record->seconds));
        }
    }
    struct comparison comparison;
    struct problem problem = {0};
    if (comparison_make(&comparison, &sides[0], &sides[1], 0, pool, &problem))
        assert(comparison.totals[CHANGE_UNCHANGED] + comparison.totals[CHANGE_NOT_TIMED] == comparison.count);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    struct problem problem = {0};
    struct pool pool;
    pool_open(&pool);
    struct results_file file;
    if (results_file_read(&file, source_open_bytes(bytes, size, &problem), FUZZ_PATH, &pool, &problem)) {
        check_file(&file, &pool);
        json_decref(file.json);
    } else {
        check_refusal(&problem);
    }
    pool_close(&pool);
    return 0;
}
