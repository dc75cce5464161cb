#include <math.h>

#include "tests/support/results_files.h"

TestSuite(compare, .init = scratch_enter, .fini = scratch_leave);

#define STEADY(t) "'samples': [" #t ", " #t ", " #t ", " #t ", " #t "]"
#define FAILS "'status': 'error', 'remark': 'the queue is full', 'seconds': null, 'samples': []"
#define INAPPLICABLE "'status': 'not applicable'"

static json_t *compare_json(int status, const char *arguments) {
    const struct command_output output = results_files_run(status, arguments);
    return command_json(&output, status);
}

static json_t *member(json_t *document, size_t index, const char *key) {
    return json_object_get(json_array_get(json_object_get(document, "cases"), index), key);
}

Test(compare, judges_by_the_stated_rule) {
    static const struct {
        const char *old, *new, *change;
        int status;
    } cases[] = {
        {STEADY(1), STEADY(1), "unchanged", 0},
        {STEADY(1), STEADY(1.04), "unchanged", 0},
        {STEADY(1), STEADY(1.06), "slower", 1},
        {STEADY(1.06), STEADY(1), "faster", 0},
        /* Quartiles: one outlier hides nothing, and a wide middle does. */
        {"'samples': [1, 9, 1, 1, 1]", STEADY(1.1), "slower", 1},
        {"'samples': [0.8, 0.9, 1, 1.1, 1.2]", STEADY(1.15), "unchanged", 0},
        {"'samples': [0.8, 0.9, 1, 1.1, 1.2]", STEADY(1.25), "slower", 1},
        /* With few samples, their range. */
        {"'samples': [0.9, 1, 1.1]", STEADY(1.15), "unchanged", 0},
        {"'samples': [1]", "'samples': [1.03]", "unchanged", 0},
        {"'samples': [1]", STEADY(1.2), "uncertain", 0},
        {STEADY(1.2), "'seconds': 1", "uncertain", 0},
        {"'samples': [1]", "'samples': [1.3]", "slower", 1},
        {STEADY(1) ", 'emulated': true", STEADY(1.2) ", 'emulated': true", "uncertain", 0},
        {STEADY(1) ", 'emulated': true", STEADY(1.3) ", 'emulated': true", "slower", 1},
        {STEADY(0), STEADY(1), "uncertain", 0},
        {STEADY(1), FAILS, "now fails", 1},
        {STEADY(1), STEADY(1) ", 'verified': 'failed'", "now fails", 1},
        {FAILS, STEADY(1), "now runs", 0},
        {FAILS, FAILS, "not timed", 0},
        {STEADY(1), INAPPLICABLE, "not timed", 0},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char result[256];
        snprintf(result, sizeof result, RESULT("steal", "%s"), cases[i].old);
        results_files_write("old.json", ON_GPU, result);
        snprintf(result, sizeof result, RESULT("steal", "%s"), cases[i].new);
        results_files_write("new.json", ON_GPU, result);
        json_t *document = compare_json(cases[i].status, "compare old.json new.json --json");
        cr_expect_str_eq(json_string_value(member(document, 0, "change")), cases[i].change, "case %zu", i);
        cr_expect_eq(json_integer_value(json_object_get(document, "regressions")), cases[i].status);
        json_decref(document);
    }
}

Test(compare, matches_cases_and_lists_the_rest) {
    results_files_write(
        "old.json", ON_GPU,
        RESULT("steal", "'params': {'a': 1, 'b': 2.0}, 'tunables': {'t': 1}, " STEADY(2)) "," RESULT(
            "steal", "'params': {'a': 1, 'b': 2.0}, 'tunables': {'t': 2}, " STEADY(
                         1)) "," RESULT("fifo", "'params': {'a': 1, 'b': 2.0}, 'blocks': 8, " STEADY(1)));
    results_files_write(
        "new.json", ON_GPU,
        RESULT("fifo", "'params': {'a': 1, 'b': 2}, 'blocks': null, " STEADY(9)) "," RESULT(
            "steal", "'params': {'a': 1, 'b': 2}, 'tunables': {'added': 5, 't': 2}, " STEADY(
                         1)) "," RESULT("steal",
                                        "'params': {'b': 2, 'a': 1}, 'tunables': {'added': 5, 't': 1}, " STEADY(0.5)));
    const struct command_output output = results_files_run(0, "compare old.json new.json");
    expect_text(output.out, "2.00 s          500 ms    0.250    5.0%  faster\n");
    expect_text(output.out, "fifo blocks=8");
    expect_text(output.out, "1 faster, 1 unchanged, 1 only in old, 1 only in new; geometric mean of new/old 0.500\n");
    cr_expect_str_empty(output.err);

    results_files_run(1, "compare new.json old.json");
    results_files_run(0, "compare new.json old.json --threshold 400");
    results_files_write("other.json", ON_GPU, RESULT("local", STEADY(1)));
    expect_text(results_files_run(2, "compare old.json other.json").err, "no case in common");
}

Test(compare, warns_of_unlike_sides) {
    results_files_write("big.json", ON_GPU, RESULT("steal", STEADY(1)));
    results_files_write("small.json", "'seed': 3, 'device': {'name': 'Small GPU'}", RESULT("steal", STEADY(1)));
    results_files_write("cpu.json", "'seed': 0", RESULT("steal", "'backend': 'cpu', " STEADY(1)));
    struct command_output output = results_files_run(0, "compare big.json small.json");
    expect_text(output.err, "devices differ: old is Big GPU (sm_90, 132 multiprocessors), new is Small GPU\n");
    expect_text(output.err, "seeds differ");
    output = results_files_run(0, "compare big.json cpu.json --json");
    expect_text(output.err, "new times are emulated");
    expect_text(output.out, "new times are emulated");
    expect_text(results_files_run(0, "compare cpu.json cpu.json").out, "(emulated)");
    expect_text(results_files_run(2, "compare big.json small.json --vs big.json").err, "different devices");
}

Test(compare, pools_no_sliced_run_with_a_whole_one) {
    results_files_write("whole.json", ON_GPU, RESULT("steal", STEADY(1)));
    results_files_write("sliced.json", ON_GPU, RESULT("steal", SLICED STEADY(2)));
    results_files_write("failed.json", ON_GPU, RESULT("steal", FAILS));
    expect_text(results_files_run(2, "compare whole.json sliced.json --vs whole.json").err,
                "whole.json and sliced.json are on one side, but ran w with different --slice");
    expect_text(results_files_run(1, "compare whole.json sliced.json").err, "the sides differ in --slice");
    expect_text(results_files_run(1, "compare sliced.json --vs sliced.json failed.json").out, "1 now fails");
}

Test(compare, weighs_the_seeds_of_all_pooled_runs) {
    results_files_write("0.json", "'seed': 0", RESULT("steal", STEADY(1)));
    results_files_write("1.json", "'seed': 1", RESULT("steal", STEADY(1)));
    cr_expect_str_empty(results_files_run(0, "compare 0.json 1.json --vs 1.json 0.json").err);
    expect_text(results_files_run(0, "compare 0.json 1.json --vs 1.json").err, "old is 0, new is 1");
    expect_text(results_files_run(0, "compare 1.json --vs 0.json 1.json").err, "old is 1, new is 0");
}

#define SHARD(rank, words) "'shard': {'rank': " #rank ", 'ranks': 3}, 'command': ['swingle', " words "]"

Test(compare, shards_of_one_sweep_may_differ_in_their_device) {
    results_files_write("a0.json", SHARD(0, "'--device', '0', 'uts'"), RESULT("steal", STEADY(1)));
    results_files_write("a1.json", SHARD(1, "'uts', '--device=1'"), RESULT("fifo", STEADY(1)));
    results_files_write("a2.json", SHARD(2, "'uts'"), RESULT("local", STEADY(1)));
    results_files_write("b2.json", SHARD(2, "'uts', '--counters'"), RESULT("local", STEADY(1)));
    cr_expect_str_empty(results_files_run(0, "compare a*.json --vs a*.json").err);
    expect_text(results_files_run(0, "compare a0.json a1.json b2.json --vs a*.json").err, "rank 2 is missing");
}

Test(compare, takes_shards_and_repeated_runs_together) {
    results_files_write("a,0.json", "'shard': {'rank': 0, 'ranks': 2}", RESULT("steal", STEADY(1)));
    results_files_write("a,1.json", "'shard': {'rank': 1, 'ranks': 2}", RESULT("fifo", STEADY(1)));
    results_files_write("again.json", "'shard': {'rank': 1, 'ranks': 2}", RESULT("fifo", STEADY(3)));
    results_files_write("-b.json", "'seed': 0", RESULT("steal", STEADY(1)) "," RESULT("fifo", STEADY(1)));
    struct command_output output = results_files_run(0, "compare a,*.json --vs -- -b.json");
    expect_text(output.out, "\n2 unchanged");
    cr_expect_str_empty(output.err);
    expect_text(results_files_run(0, "compare a,0.json ./-b.json").err, "the file of rank 1 is missing");

    output = results_files_run(0, "compare --json a,1.json a,1.json again.json a,0.json --vs ./-b.json");
    expect_text(output.err, "a,1.json is given twice");
    expect_text(output.err, "rank 1 of 2 is given twice: in a,1.json and in again.json");
    json_t *document = command_json(&output, 0);
    cr_expect_eq(json_integer_value(json_object_get(member(document, 0, "old"), "repeats")), 10);
    cr_expect(fabs(json_real_value(member(document, 0, "ratio")) - 0.5) < 1e-9);
    cr_expect_str_eq(json_string_value(member(document, 0, "change")), "unchanged");
    json_decref(document);
}

Test(compare, explains_bad_usage) {
    static const char *const lines[][2] = {
        {"compare", "OLD.json NEW.json"},
        {"compare a b c", "--vs"},
        {"compare a b --vs", "--vs"},
        {"compare --vs a b", "--vs"},
        {"compare a --vs b --vs c", "--vs"},
        {"compare a b --csv", "unknown option '--csv'"},
        {"compare a b --threshold", "--threshold needs a value"},
        {"compare a b --threshold -1", "--threshold"},
        {"compare a b", "cannot read a: No such file"},
        {"--json compare a b", "go after it"},
    };
    for (size_t i = 0; i < sizeof lines / sizeof *lines; i++) {
        const struct command_output output = results_files_run(2, lines[i][0]);
        expect_text(output.err, lines[i][1]);
    }
    expect_text(results_files_run(0, "compare --help").out, "--threshold");
}

Test(compare, sends_no_control_codes_to_the_terminal) {
    results_files_write("a\033[2J\xff.json", "'device': {'name': '\\u001b]0;x'}",
                        RESULT("p\\n\\u009b\\u202e", "'params': {'\\r': '\\u007f'}, " STEADY(1)));
    results_files_write("b.json", ON_GPU, RESULT("p\\n\\u009b\\u202e", "'params': {'\\r': '\\u007f'}, " FAILS));
    const struct command_output output = results_files_run(1, "compare a*.json a*.json --vs b.json");
    expect_text(output.out, "w \\x0d=\\x7f\n  p\\x0a\\xc2\\x9b\\xe2\\x80\\xae ");
    expect_text(output.out, "now fails: the queue is full");
    expect_text(output.err, "a\\x1b[2J\\xff.json is given twice");
    expect_text(output.err, "old is \\x1b]0;x");
    expect_text(results_files_run(2, "compare b.json 'no\033[2J'").err, "cannot read no\\x1b[2J:");
}
