/* Files that appear whole or not at all. Nothing here needs a device. */
#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/output_file.h"
#include "tests/support/scratch.h"

TestSuite(output_file, .init = scratch_enter, .fini = scratch_leave);

static struct problem problem;

static size_t files_here(void) {
    glob_t found = {0};
    const size_t count = glob("*", 0, NULL, &found) == 0 ? found.gl_pathc : 0;
    globfree(&found);
    return count;
}

static struct output_file started(const char *path, const char *text) {
    struct output_file file;
    cr_assert(output_file_check(path, &problem) && output_file_open(&file, path, &problem), "%s", problem.text);
    fputs(text, file.stream);
    fflush(file.stream);
    return file;
}

static void commit(struct output_file file) { cr_assert(output_file_commit(&file, &problem), "%s", problem.text); }

Test(output_file, the_old_file_stays_until_the_commit) {
    scratch_write("out", BYTES("old"));
    cr_assert(chmod("out", 0640) == 0);
    struct output_file kept = started("out", "new"), dropped = started("out", "never");
    swg_output_discard(&dropped);
    cr_expect_str_eq(scratch_text("out"), "old");
    commit(kept);
    cr_expect_str_eq(scratch_text("out"), "new");
    struct stat status;
    cr_expect(stat("out", &status) == 0 && (status.st_mode & 0777) == 0640 && files_here() == 1);
}

Test(output_file, a_failed_write_leaves_the_old_file) {
    scratch_write("out", BYTES("old"));
    struct rlimit limit;
    cr_assert(signal(SIGXFSZ, SIG_IGN) != SIG_ERR && getrlimit(RLIMIT_FSIZE, &limit) == 0);
    cr_assert(setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, limit.rlim_max}) == 0);
    struct output_file file = started("out", "more than fits");
    const bool committed = output_file_commit(&file, &problem);
    cr_assert(setrlimit(RLIMIT_FSIZE, &limit) == 0);
    cr_expect(!committed && strstr(problem.text, "cannot write out: File too large"), "%s", problem.text);
    cr_expect_str_eq(scratch_text("out"), "old");
    cr_expect(files_here() == 1);
}

Test(output_file, the_check_refuses_early_and_leaves_nothing) {
    cr_expect(output_file_check(NULL, &problem) && output_file_check("out", &problem) && files_here() == 0);
    cr_assert(symlink("loop", "loop") == 0);
    expect_refusal(output_file_check("absent/out", &problem), problem, "cannot write absent/out: No such file");
    expect_refusal(output_file_check("", &problem), problem, "No such file");
    expect_refusal(output_file_check(".", &problem), problem, "Is a directory");
    expect_refusal(output_file_check("loop", &problem), problem, "symbolic links");

    char name[NAME_MAX + 2] = "";
    memset(name, 'n', NAME_MAX + 1);
    expect_refusal(output_file_check(name, &problem), problem, "too long");
    commit(started(name + 1, "the longest name"));
}

Test(output_file, a_link_is_followed_even_to_a_new_file) {
    cr_assert(mkdir("folder", 0700) == 0 && symlink("target", "folder/link") == 0);
    commit(started("folder/link", "first"));
    cr_expect_str_eq(scratch_text("folder/target"), "first");
    commit(started("folder/link", "second"));
    cr_expect_str_eq(scratch_text("folder/target"), "second");
}

Test(output_file, a_pipe_is_written_in_place) {
    cr_assert(mkfifo("pipe", 0600) == 0 && output_file_check("pipe", &problem));
    const int reader = open("pipe", O_RDONLY | O_NONBLOCK);
    commit(started("pipe", "text"));
    char text[8] = "";
    cr_expect(read(reader, text, sizeof text) == 4 && strcmp(text, "text") == 0);
    close(reader);
}

Test(output_file, a_redirected_standard_stream_keeps_its_other_output) {
    scratch_warnings();
    fputs("before ", stderr);
    commit(started("/dev/stderr", "file"));
    fputs(" after", stderr);
    cr_expect_str_eq(scratch_warnings(), "before file after");
}
