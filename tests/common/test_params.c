/* Numbers, parameter tables and sweeps. Nothing here needs a device. */
#include <criterion/criterion.h>
#include <stdio.h>
#include <string.h>

#include "bench/measure/result.h"
#include "bench/plan/sweep.h"

#define LENGTH(array) (sizeof(array) / sizeof *(array))

static const struct count_range any_count = {0, COUNT_MAX};
static const swg_runtime_info gpu = {.backend = SWG_BACKEND_CUDA, .l2_bytes = 50000000, .free_bytes = 80000000000};
static const swg_runtime_info cpu = {.backend = SWG_BACKEND_CPU, .free_bytes = 8000000000};

Test(params, counts_are_exact) {
    static const struct {
        const char *text;
        uint64_t count;
    } cases[] = {
        {"0", 0},
        {"010", 10},
        {"1e6", 1000000},
        {"2.5E+3", 2500},
        {"1200e-2", 12},
        {"0e999999999999999999999", 0},
        {"1.1k", 1100},
        {"4M", 4000000},
        {"3G", 3000000000},
        {"64Ki", 65536},
        {"1.5Mi", 1572864},
        {"8Gi", 8589934592},
        {"9007199254740993", 9007199254740993},
        {"9223372036854775807", COUNT_MAX},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        struct problem problem = {0};
        uint64_t count = 1;
        cr_expect(parse_count("n", cases[i].text, any_count, &count, &problem), "%s", problem.text);
        cr_expect(count == cases[i].count, "%s", cases[i].text);
    }
}

Test(params, bad_counts_are_refused) {
    static const char *const texts[] = {"",
                                        " 1",
                                        "1 ",
                                        "+1",
                                        "-1",
                                        "k",
                                        "1m",
                                        "1MB",
                                        "0x10",
                                        "1.5",
                                        "1e-1",
                                        "1e",
                                        "1e3k",
                                        "1..2",
                                        "nan",
                                        "inf",
                                        "1e19",
                                        "1e400",
                                        "1.0001k",
                                        "9223372036854775808",
                                        "18446744073709551617",
                                        "17179869184Gi"};
    for (size_t i = 0; i < LENGTH(texts); i++) {
        struct problem problem = {0};
        uint64_t count = 0;
        cr_expect(!parse_count("tasks", texts[i], any_count, &count, &problem), "'%s'", texts[i]);
        cr_expect(strstr(problem.text, "tasks") && strstr(problem.text, texts[i]), "%s", problem.text);
    }
}

Test(params, reals_are_finite_decimals_in_range) {
    struct real_range unit = {0, 1};
    struct problem problem = {0};
    double real = 0;
    cr_expect(parse_real("q", "0.124875", unit, &real, &problem) && real == 0.124875);
    cr_expect(parse_real("q", "5e-1", unit, &real, &problem) && real == 0.5);
    static const char *const texts[] = {"", "nan", "inf", "1e999", "0x1p-1", " 0.5", "0.5x", "1.01", "-0.1", "."};
    for (size_t i = 0; i < LENGTH(texts); i++)
        cr_expect(!parse_real("q", texts[i], unit, &real, &problem), "'%s'", texts[i]);
}

static struct sweep sweep_of(const swg_runtime_info *device, const char *const *words) {
    struct sweep sweep = {0};
    struct problem problem = {0};
    cr_assert(sweep_add(&sweep, words, device, &problem), "%s", problem.text);
    return sweep;
}

Test(params, a_sweep_has_every_combination_with_the_last_name_fastest) {
    struct sweep sweep = sweep_of(&gpu, (const char *[]){"delay-fmads", "width=1,64", "its=10,20,1k", NULL});
    static const uint64_t expected[][2] = {{1, 10}, {1, 20}, {1, 1000}, {64, 10}, {64, 20}, {64, 1000}};
    cr_assert(sweep.count == LENGTH(expected));
    for (size_t i = 0; i < sweep.count; i++) {
        cr_expect(params_count(&sweep.cases[i].params, "width") == expected[i][0]);
        cr_expect(params_count(&sweep.cases[i].params, "its") == expected[i][1]);
    }
    sweep_free(&sweep);
}

Test(params, a_parameter_multiplies_only_the_cases_that_have_it) {
    struct sweep sweep =
        sweep_of(&gpu, (const char *[]){"delay-none", "shape=flat,spawn", "depth=3,4", "tasks=9", NULL});
    cr_assert(sweep.count == 3);
    cr_expect(params_count(&sweep.cases[0].params, "tasks") == 9 && !params_get(&sweep.cases[0].params, "depth"));
    cr_expect(params_count(&sweep.cases[1].params, "depth") == 3 && !params_get(&sweep.cases[1].params, "tasks"));
    cr_expect(params_count(&sweep.cases[2].params, "depth") == 4);
    sweep_free(&sweep);
}

Test(params, defaults_follow_the_device) {
    struct sweep on_gpu = sweep_of(&gpu, (const char *[]){"delay-mem", NULL});
    struct sweep on_cpu = sweep_of(&cpu, (const char *[]){"delay-mem", NULL});
    cr_expect(params_count(&on_gpu.cases->params, "footprint") == 8 * gpu.l2_bytes);
    cr_expect(params_count(&on_cpu.cases->params, "footprint") == 1 << 20);
    cr_expect(params_count(&on_cpu.cases->params, "tasks") < params_count(&on_gpu.cases->params, "tasks"));
    sweep_free(&on_gpu);
    sweep_free(&on_cpu);
}

Test(params, every_default_is_valid) {
    for (size_t i = 0; workload_at(i); i++) {
        struct param_table table = workload_at(i)->params;
        for (const struct param *row = table.rows; row < table.rows + table.count; row++) {
            char first_choice[64] = "";
            if (row->only_with.name)
                sscanf(row->only_with.choice, "%63[^,]", first_choice);
            struct setting enabling = {row->only_with.name, first_choice};
            struct params params;
            struct problem problem = {0};
            for (int on_cpu = 0; on_cpu <= 1; on_cpu++) {
                cr_expect(params_resolve(table, &enabling, enabling.name ? 1 : 0, on_cpu, &params, &problem), "%s",
                          problem.text);
                cr_expect(params_apply(&params, row->name), "%s of %s", row->name, workload_at(i)->name);
            }
        }
    }
}

Test(params, a_file_name_is_kept_whole) {
    static const struct param rows[] = {{.name = "a", .type = PARAM_FILE},
                                        {.name = "n", .counts = {0, 9}, .gpu_default = "1"}};
    const struct workload reader = {.name = "reader", .params = {rows, LENGTH(rows)}};
    struct sweep sweep = {0};
    struct problem problem = {0};
    cr_assert(sweep_add_workload(&sweep, &reader, (const char *[]){"a=x,y=1.fa", "n=1,2", NULL}, &gpu, &problem));
    cr_assert(sweep.count == 2);
    cr_expect_str_eq(params_get(&sweep.cases[1].params, "a")->text, "x,y=1.fa");
    sweep_free(&sweep);
}

Test(statistics, median_and_spread_ignore_an_outlier) {
    struct result odd = {.samples = {5, 1000, 3, 4, 2}, .sample_count = 5, .answer.work = 8};
    result_summarise(&odd);
    cr_expect(odd.median == 4 && odd.spread == 0.5 && odd.rate == 2);
    cr_expect(odd.samples[1] == 1000, "the samples keep their order");

    struct result even = {.samples = {4, 1}, .sample_count = 2};
    result_summarise(&even);
    cr_expect(even.median == 2.5);
}
