/* Every version must read the results files of all earlier ones. Add files here; never rewrite one. */
#include <math.h>

#include "bench/results/results.h"
#include "tests/support/results_files.h"

/* Built in, so that the tests can be moved. */
#define KEEP(name, path)                                                                                               \
    extern const char(name)[];                                                                                         \
    __asm__(".pushsection .rodata\n" #name ": .incbin \"tests/results/" path "\"\n.byte 0\n.popsection")

KEEP(first_metg, "0.1.0/metg.json");
KEEP(first_depth, "0.1.0/depth.json");
KEEP(first_scaling, "0.1.0/scaling.json");
KEEP(second_workers, "0.2.0/workers.json");
KEEP(second_plugin, "0.2.0/plugin.json");
KEEP(second_peer, "0.2.0/peer.json");

TestSuite(kept_results, .init = scratch_enter, .fini = scratch_leave);

static double number_at(const json_t *result, const char *object, const char *key) {
    return json_number_value(json_object_get(object ? json_object_get(result, object) : result, key));
}

static void expect_whole(const struct record *record, const json_t *result) {
    cr_expect_str_eq(record->workload, json_string_value(json_object_get(result, "workload")));
    cr_expect_str_eq(record->policy, json_string_value(json_object_get(result, "policy")));
    cr_expect_str_eq(record->status, json_string_value(json_object_get(result, "status")));
    cr_expect_eq(record->params.count, json_object_size(json_object_get(result, "params")));
    cr_expect_eq(record->tunables.count, json_object_size(json_object_get(result, "tunables")));
    cr_expect_eq(record->answer.count, json_object_size(json_object_get(result, "answer")));
    cr_expect_eq(record->sample_count, json_array_size(json_object_get(result, "samples")));
    const double figures[][2] = {
        {record->seconds, number_at(result, NULL, "seconds")},
        {record->rate, number_at(result, NULL, "rate")},
        {(double)record->size.count, number_at(result, NULL, "blocks") + number_at(result, NULL, "worker_limit")},
        {(double)record->workers, number_at(result, "counters", "workers")},
        {record->metg.seconds, number_at(result, "metg", "seconds")},
        {record->metg.peak_rate, number_at(result, "metg", "peak_rate")},
        {record->metg.granularity, number_at(result, "metg", "granularity")},
        {record->metg.efficiency, number_at(result, "metg", "efficiency")},
        {record->profile.busy_seconds, number_at(result, "profile", "busy_seconds")},
        {record->profile.scheduling_seconds, number_at(result, "profile", "scheduling_seconds")},
        {record->profile.idle_seconds, number_at(result, "profile", "idle_seconds")},
        {record->profile.lane_use, number_at(result, "profile", "lane_use")},
        {record->profile.imbalance, number_at(result, "profile", "imbalance")},
    };
    for (size_t i = 0; i < sizeof figures / sizeof *figures; i++)
        cr_expect(fabs(figures[i][0] - figures[i][1]) <= 1e-12 * figures[i][1], "figure %zu of %s", i, record->policy);
}

Test(kept_results, are_read_whole) {
    const struct {
        const char *text;
        size_t results;
    } kept[] = {{first_metg, 60},    {first_depth, 12},  {first_scaling, 20},
                {second_workers, 6}, {second_plugin, 3}, {second_peer, 3}};
    for (size_t i = 0; i < sizeof kept / sizeof *kept; i++) {
        scratch_write("kept.json", kept[i].text, strlen(kept[i].text));
        struct pool pool;
        pool_open(&pool);
        struct problem problem = {0};
        struct results results;
        cr_assert(results_read(&results, (const char *[]){"kept.json"}, 1, &pool, &problem), "%s", problem.text);
        cr_assert_eq(results.records.count, kept[i].results);
        const struct results_file *file = results.files;
        expect_text(file->device, "NVIDIA H");
        expect_text(file->command, "swingle bench ");
        cr_expect(file->architecture == 90 && file->multiprocessors == 132 && file->nvrtc == 13000 && *file->driver);

        json_t *document = json_loads(kept[i].text, 0, NULL);
        for (size_t j = 0; j < kept[i].results; j++)
            expect_whole(results.records.all[j], json_array_get(json_object_get(document, "results"), j));
        json_decref(document);
        results_close(&results);
        pool_close(&pool);
        cr_expect_str_empty(results_files_run(0, "compare kept.json kept.json").err);
    }
}
