/* Slips on the command line that would cost a file, or run something other than what was meant. */
#include <unistd.h>

#include "bench/cli/overwrites.h"
#include "tests/support/scratch.h"

#define PARSE(...) parse((char *const[]){"swingle", "run", __VA_ARGS__, NULL}, &problem)

TestSuite(slips, .init = scratch_enter, .fini = scratch_leave);

static bool parse(char *const *argv, struct problem *problem) {
    int argc = 0;
    while (argv[argc])
        argc++;
    struct options options;
    return options_parse(argc, argv, &options, problem) && overwrites_check(&options, problem);
}

Test(slips, an_output_may_not_replace_an_input_or_another_output) {
    struct problem problem;
    scratch_write("in", BYTES("kept"));
    cr_assert(symlink("in", "link") == 0);
    expect_refusal(PARSE("--plugin", "in", "-o", "in"), problem, "--output and --plugin name the same file");
    expect_refusal(PARSE("--plugin", "in", "--trace", "link"), problem, "--trace and --plugin");
    expect_refusal(PARSE("nw", "a=in", "b=in", "out=./in"), problem, "out and a");
    expect_refusal(PARSE("jacobi", "u0=in", "-o", "in"), problem, "--output and u0");
    expect_refusal(PARSE("nw", "out=new", "alignment=./new"), problem, "out and alignment");
    expect_refusal(PARSE("fib", "-o", "new", "--trace", "./new"), problem, "--trace and --output");
}

Test(slips, files_may_be_shared_where_nothing_is_lost) {
    struct problem problem = {0};
    scratch_write("in", BYTES("kept"));
    scratch_write("T1", BYTES("earlier results"));
    cr_expect(PARSE("nw", "a=in", "b=in", "out=new", "alignment=../new"));
    cr_expect(PARSE("nw", "out=/dev/null", "alignment=/dev/null"));
    cr_expect(PARSE("sor", "u0=in", "out=in"));
    cr_expect(PARSE("uts", "tree=T1", "-o", "T1"));
    cr_expect(PARSE("fib", "-o", "./-"));
}

Test(slips, an_option_is_not_swallowed) {
    struct problem problem;
    expect_refusal(PARSE("fib", "--trace", "--counters"), problem, "--trace needs a file's name");
    expect_refusal(PARSE("fib", "-o", "-"), problem, "--output needs a file's name");
    expect_refusal(PARSE("fib", "--policy", "steal", "--policy", "fifo"), problem, "write --policy steal,fifo");
    expect_refusal(PARSE("fib", "--blocks", "1", "--blocks", "2"), problem, "write --blocks 1,2");
    expect_refusal(PARSE("fib", "--json=1"), problem, "--json takes no value");
    expect_refusal(PARSE("fib", "--jsno"), problem, "unknown option");
}
