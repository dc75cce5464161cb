#include <glob.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/support/results_files.h"

TestSuite(report, .init = scratch_enter, .fini = scratch_leave);

#define TIMED(rate) "'samples': [0.9, 1, 1.1], 'rate': " #rate ", 'rate_unit': 'tasks/s'"
#define AT(n) "'params': {'n': " #n ", 'm': 7}, "
#define STEAL_BLUE "rgb(  0, 114, 178)"

static void need_gnuplot(void) {
    if (system("command -v gnuplot >/dev/null") != 0)
        cr_skip_test("gnuplot is not installed");
}

static size_t count_files(const char *pattern) {
    glob_t found = {0};
    const size_t count = glob(pattern, 0, NULL, &found) == 0 ? found.gl_pathc : 0;
    globfree(&found);
    return count;
}

/* The parts end with NULL. */
static void expect_in_file(const char *path, const char *const *parts) {
    char *text = results_files_text(path);
    for (; *parts; parts++)
        cr_expect(strstr(text, *parts), "no '%s' in %s", *parts, path);
    free(text);
}
#define EXPECT_IN_FILE(path, ...) expect_in_file(path, (const char *const[]){__VA_ARGS__, NULL})

Test(report, draws_one_case_as_bars) {
    need_gnuplot();
    results_files_write(
        "r.json", ON_GPU ", 'command': ['swingle', 'bench', 'a b']",
        RESULT("steal", TIMED(2e9)) "," RESULT("fifo", "'status': 'wrong answer', 'remark': 'off by one'") "," RESULT(
            "grid", "'status': 'not applicable'"));
    cr_expect_str_empty(results_files_run(0, "report r.json -o r.html --svg plots").err);
    cr_expect_eq(count_files("plots/*"), 1);
    EXPECT_IN_FILE("plots/rate-1-w.svg", ">rate (Gtasks/s)<", ">2.00 Gtasks/s<", ">failed: wrong answer<",
                   ">not applicable<", ">Big GPU (sm_90", STEAL_BLUE, "fill=\"#ffffff\"");
    EXPECT_IN_FILE("r.html", "<svg", "download=\"rate-1-w.svg\"", "1 failed", "off by one",
                   "swingle bench &#39;a b&#39;");

    char *page = results_files_text("r.html");
    expect_no_text(page, "<script");
    expect_no_text(page, "href=\"http");
    expect_no_text(page, "emulated");
    free(page);
    cr_expect(system("sed -n 's/.*base64,\\([^\"]*\\)\".*/\\1/p' r.html | base64 -d | cmp - plots/rate-1-w.svg") == 0,
              "the link must save the same plot");
}

Test(report, draws_a_sweep_as_curves) {
    need_gnuplot();
    results_files_write(
        "r.json", "'seed': 0",
        RESULT("mine", AT(1) "'backend': 'cpu', " TIMED(1e3)) "," RESULT(
            "steal", AT(1) "'backend': 'cpu', " TIMED(
                         2e3)) "," RESULT("steal",
                                          AT(1048576) "'backend': 'cpu', " TIMED(
                                              3e3)) "," RESULT("steal",
                                                               AT(64) "'backend': 'cpu', " TIMED(
                                                                   3e3)) "," RESULT("mine",
                                                                                    AT(64) "'backend': 'cpu', "
                                                                                           "'status': 'error'"));
    results_files_run(0, "report r.json -o r.html --svg .");
    cr_expect_eq(count_files("*.svg"), 1);
    EXPECT_IN_FILE("rate-1-w.svg", ">w: rate against n<", ">m=7<", ">1Mi<", ">emulated rate (ktasks/s)<", ">mine<",
                   ">mine: failed at n=64<", STEAL_BLUE);
    EXPECT_IN_FILE("r.html", "All times are emulated");
}

#define METG_POINT(its, granularity, efficiency)                                                                       \
    RESULT("steal", "'params': {'its': " #its "}, " TIMED(1) ", 'metg': {'status': 'found', 'seconds': 2.5e-6, "       \
                                                             "'peak_rate': 4e12, 'granularity': " #granularity         \
                                                             ", 'efficiency': " #efficiency "}")
#define ON_BLOCKS(blocks, workers)                                                                                     \
    RESULT("steal", "'blocks': " #blocks ", 'counters': {'workers': " #workers "}, " TIMED(workers))

Test(report, draws_metg_and_scaling_from_shards) {
    need_gnuplot();
    results_files_write("metg.json", ON_GPU, METG_POINT(1, 1e-6, 0.1) "," METG_POINT(8, 2e-5, 1));
    results_files_write("rank0.json", ON_GPU ", 'shard': {'rank': 0, 'ranks': 3}", ON_BLOCKS(1, 12));
    results_files_write("rank1.json", ON_GPU ", 'shard': {'rank': 1, 'ranks': 3}", ON_BLOCKS(8, 96));
    results_files_run(0, "report *.json -o r.html --svg .");
    cr_expect_eq(count_files("*.svg"), 3);
    EXPECT_IN_FILE("metg-1-w.svg", ">task granularity (µs)<", ">efficiency (% of 4.00 Ttasks/s)<", "METG", ">2.50 µs<");
    EXPECT_IN_FILE("scaling-1-w.svg", ">workers (warps)<", ">12<", ">96<");
    EXPECT_IN_FILE("rate-1-w.svg", ">--blocks 8<", ">96.0 tasks/s<");
    EXPECT_IN_FILE("r.html", "the file of rank 2 is missing");
}

Test(report, tells_runs_apart_and_splits_a_crowd) {
    need_gnuplot();
    results_files_write("old.json", ON_GPU, RESULT("steal", "'seconds': 0.002"));
    results_files_write("new.json", ON_GPU, RESULT("steal", "'seconds': 0.001"));
    results_files_run(0, "report old.json new.json --svg runs");
    EXPECT_IN_FILE("runs/rate-1-w.svg", ">steal (old.json)<", ">steal (new.json)<", ">time (ms)<");

    char results[4096] = "";
    for (int i = 0; i < 30; i++)
        sprintf(strchr(results, '\0'), "%s" RESULT("steal", "'tunables': {'t': %d, 'u': 1}, 'seconds': 1"),
                i ? "," : "", i);
    results_files_write("crowd.json", ON_GPU, results);
    results_files_run(0, "report crowd.json --svg crowd");
    EXPECT_IN_FILE("crowd/rate-2-w.svg", "(2 of 2)<", ">steal t=29<");
}

#define POINT(n, m, rest) RESULT("steal", "'params': {'n': " #n ", 'm': " #m "}, " rest "'seconds': 1")
#define CURVE(m, rest) POINT(1, m, rest) "," POINT(2, m, rest) "," POINT(3, m, rest)
#define SWEEP "'command': ['swingle', 'n=1,2,3']"

Test(report, gives_unlike_runs_a_curve_and_a_name_each) {
    need_gnuplot();
    results_files_write("old.json", SWEEP, CURVE(7, ""));
    results_files_write("default.json", SWEEP, CURVE(8, ""));
    results_files_write("tunable.json", SWEEP, CURVE(7, "'tunables': {'added': 1}, "));
    results_files_write("sliced.json", SWEEP, POINT(4, 7, SLICED) "," POINT(5, 7, "'status': 'error', "));
    results_files_run(0, "report *.json --svg .");
    cr_expect_eq(count_files("*.svg"), 1);
    EXPECT_IN_FILE("rate-1-w.svg", ">steal (old.json)<", ">steal (default.json)<", ">steal (tunable.json)<",
                   ">steal --slice 0.5<", ">steal --slice 0.5: failed at n=5<");
}

Test(report, keeps_names_as_text) {
    need_gnuplot();
#define NAME "`touch a`\\\"\\u0027@b\\n!touch c\\n^_{}%s</script>&lt;SWINGLETEXT0"
#define SHOWN "`touch a`&#34;&#39;@b\\x0a!touch c\\x0a^_{}%s&#60;/script&#62;&#38;lt;SWINGLETEXT0"
#define NAMED(x)                                                                                                       \
    "{'workload': '../" NAME "', 'policy': '" NAME "', 'params': {'" NAME "': " #x "}, 'seconds': 1, "                 \
    "'rate': 1, 'rate_unit': '" NAME "', 'remark': '" NAME "', 'verified': '" NAME "'}"
    results_files_write("<script>\xff.json",
                        "'version': '" NAME "', 'command': ['x', '" NAME "=1'], 'device': {'name': '" NAME "'}",
                        NAMED(1) "," RESULT(NAME, "'status': '" NAME "', 'tunables': {'" NAME "': 1}"));
    results_files_write("curve.json", ON_GPU, NAMED(1) "," NAMED(2) "," NAMED(3));
    results_files_run(0, "report *.json -o r.html --svg plots");
    cr_expect_eq(count_files("plots/*.svg"), 3);
    cr_expect_eq(count_files("*"), 4, "a name was run as a command");
    EXPECT_IN_FILE("r.html", "</span>" SHOWN "</td>", "<text>" SHOWN "</text>", "&#60;script&#62;\\xff.json");
    char *page = results_files_text("r.html");
    expect_no_text(page, "script>");
    expect_no_text(page, "&lt;");
    expect_no_text(page, "\xff");
    free(page);
}

Test(report, loses_nothing_when_it_cannot_run) {
    results_files_write("r.json", ON_GPU, RESULT("steal", TIMED(1)));
    scratch_write("r.html", BYTES("earlier"));
    cr_assert(symlink("r.json", "link") == 0);
    expect_text(results_files_run(2, "report r.json").err, "-o FILE.html");
    expect_text(results_files_run(2, "report -o other.json r.json").err, "looks like results");
    expect_text(results_files_run(2, "report r.json -o r.csv").err, "looks like results");
    expect_text(results_files_run(2, "report r.json -o r.svg").err, "--svg FOLDER");
    expect_text(results_files_run(2, "report r.json -o --svg").err, "needs a file's name");
    expect_text(results_files_run(2, "report r.json -o link").err, "would overwrite");
    expect_text(results_files_run(2, "report r.json -o no/r.html").err, "cannot write no/r.html");
    expect_text(results_files_run(2, "report r.json r.html -o r.html.new").err, "r.html is not a results file");

    setenv("PATH", "bin", true);
    expect_text(results_files_run(2, "report r.json -o r.html").err, "apt-get install gnuplot-nox");
    cr_assert(mkdir("bin", 0700) == 0);
    scratch_write("bin/gnuplot", BYTES("#!/bin/sh\necho '<svg'; echo no svg terminal >&2; exit 1\n"));
    cr_assert(chmod("bin/gnuplot", 0700) == 0);
    expect_text(results_files_run(2, "report r.json -o r.html").err, "no svg terminal");
    cr_expect_str_eq(scratch_text("r.html"), "earlier");
    cr_expect_eq(count_files("*"), 4);
}
