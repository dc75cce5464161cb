/* The cache of compiled programs. Each test has an empty one of its own. */
#include <ftw.h>
#include <glob.h>
#include <limits.h>
#include <linux/capability.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "runtime/compile/cache.h"
#include "tests/support/harness.h"

static char folder[PATH_MAX / 2];

static const char *in_folder(const char *name) {
    static char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return path;
}

static void make_folder(void) {
    const char *base = getenv("TMPDIR");
    snprintf(folder, sizeof folder, "%s/swingle-cache-XXXXXX", base && base[0] == '/' ? base : "/tmp");
    cr_assert(mkdtemp(folder) && setenv("XDG_CACHE_HOME", folder, 1) == 0);
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place) {
    (void)facts, (void)kind, (void)place;
    return remove(path);
}

static void remove_folder(void) { nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS); }

TestSuite(cache, .init = make_folder, .fini = remove_folder);

/* The program's answer has a digit from each, so a stale entry would give a wrong one. */
struct digits {
    unsigned source, header, define;
};
static const struct digits original = {1, 2, 3};

/* Creates and runs the program, and tells whether it came from the cache. */
static bool is_cached(struct digits digits) {
    char source[512];
    char header[64];
    char define[64];
    snprintf(source, sizeof source,
             "#include \"digit.h\"\n"
             "struct Answer : swg::Procedure {\n"
             "    struct Payload { uint32_t unused; };\n"
             "    struct Totals { swg::Sum<uint64_t> answer; };\n"
             "    static __device__ void run(swg::Task<Answer> &task, const Payload &) {\n"
             "        task.totals.answer.add(100 * %u + 10 * IN_HEADER + IN_DEFINE);\n"
             "    }\n"
             "};\n",
             digits.source);
    snprintf(header, sizeof header, "#define IN_HEADER %u\n", digits.header);
    snprintf(define, sizeof define, "IN_DEFINE=%u", digits.define);
    const swg_source sources[] = {{"answer.cu", source}, {"digit.h", header}, {NULL, NULL}};
    /* The grid baseline is the quickest to compile. */
    swg_program *program = harness_program((struct harness_spec){
        .sources = sources, .procedures = NAMES("Answer"), .defines = NAMES(define), .policy = SWG_BASELINE_GRID});

    uint64_t answer = 0;
    assert_ok(swg_program_push(program, 0, &(uint32_t){0}, sizeof(uint32_t), 1));
    assert_ok(harness_run(program, 1));
    assert_ok(swg_program_get_totals(program, 0, &answer, sizeof answer));
    cr_expect(answer == 100 * digits.source + 10 * digits.header + digits.define, "the answer is %d", (int)answer);
    const swg_program_info info = harness_info(program);
    cr_expect((info.registers > 0) == harness_on_gpu(), "an entry keeps the assembler's report");
    swg_program_destroy(program);
    return info.cached;
}

/* The path of the one file that matches. */
static const char *only_entry(const char *pattern) {
    glob_t found;
    cr_assert(glob(in_folder(pattern), 0, NULL, &found) == 0 && found.gl_pathc == 1, "not one file is %s", pattern);
    static char path[PATH_MAX];
    snprintf(path, sizeof path, "%s", found.gl_pathv[0]);
    globfree(&found);
    return path;
}

Test(cache, only_a_changed_source_header_or_define_is_compiled_again) {
    cr_expect(!is_cached(original));
    cr_expect(is_cached(original));
    cr_expect(!is_cached((struct digits){9, 2, 3}));
    cr_expect(!is_cached((struct digits){1, 9, 3}));
    cr_expect(!is_cached((struct digits){1, 2, 9}));
    cr_expect(is_cached(original));
}

static void flip_a_bit(const char *path, long offset) {
    FILE *file = fopen(path, "r+b");
    cr_assert(file && fseek(file, offset, SEEK_SET) == 0);
    const int byte = fgetc(file);
    cr_assert(byte != EOF && fseek(file, offset, SEEK_SET) == 0 && fputc(byte ^ 1, file) != EOF);
    cr_assert(fclose(file) == 0);
}

Test(cache, a_damaged_entry_is_replaced) {
    cr_expect(!is_cached(original));
    const char *entry = only_entry("swingle/*");
    struct stat facts;
    cr_assert(stat(entry, &facts) == 0);

    flip_a_bit(entry, facts.st_size / 2);
    cr_expect(!is_cached(original));
    cr_assert(truncate(entry, facts.st_size / 2) == 0);
    cr_expect(!is_cached(original));
    cr_assert(remove(entry) == 0 && mkfifo(entry, 0600) == 0); /* which reads as empty, if it does not block */
    cr_expect(!is_cached(original));
    cr_expect(is_cached(original));
}

/* A file stands where the folder should be: permissions would not stop root. */
Test(cache, programs_run_when_it_cannot_be_written) {
    FILE *obstacle = fopen(in_folder("swingle"), "w");
    cr_assert(obstacle && fclose(obstacle) == 0);
    cr_expect(!is_cached(original));
    cr_expect(!is_cached(original));
}

/* Makes permissions hold for this thread even if it is root's. */
static void set_override_of_permissions(bool wanted) {
    struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
    struct __user_cap_data_struct sets[_LINUX_CAPABILITY_U32S_3];
    cr_assert(syscall(SYS_capget, &header, sets) == 0);
    sets[0].effective = wanted ? sets[0].permitted : sets[0].effective & ~CAP_TO_MASK(CAP_DAC_OVERRIDE);
    cr_assert(syscall(SYS_capset, &header, sets) == 0);
}

Test(cache, one_that_is_read_only_still_serves) {
    cr_expect(!is_cached(original));
    cr_assert(chmod(only_entry("swingle/*"), 0400) == 0 && chmod(in_folder("swingle"), 0500) == 0);
    set_override_of_permissions(false);
    cr_expect(is_cached(original));
    cr_expect(!is_cached((struct digits){9, 2, 3}));
    cr_expect(access(only_entry("swingle/*"), R_OK) == 0);
    set_override_of_permissions(true);
    cr_assert(chmod(in_folder("swingle"), 0700) == 0);
}

/* Stores an image full of `letter` again and again. Each load between must find one whole image, of either writer. */
static bool store_and_load(char letter) {
    enum { ROUNDS = 100, BYTES_PER_LETTER = 2000 };
    const struct swg_cache_key key = {1, 2};
    bool is_whole = true;
    for (int round = 0; round < ROUNDS && is_whole; round++) {
        struct swg_binary stored = {.bytes = (size_t)letter * BYTES_PER_LETTER, .registers = (uint32_t)letter};
        stored.image = memset(malloc(stored.bytes), letter, stored.bytes);
        swg_cache_store(key, &stored);
        struct swg_binary loaded = {0};
        is_whole = swg_cache_load(key, &loaded) && loaded.bytes == (size_t)loaded.registers * BYTES_PER_LETTER;
        for (size_t i = 0; is_whole && i < loaded.bytes; i++)
            is_whole = ((const uint8_t *)loaded.image)[i] == loaded.registers;
        free(stored.image);
        free(loaded.image);
    }
    return is_whole;
}

Test(cache, two_processes_write_one_entry_at_once) {
    const pid_t child = fork();
    cr_assert(child >= 0);
    if (child == 0)
        _exit(store_and_load('a') ? 0 : 1);
    cr_expect(store_and_load('b'), "a load found no whole entry");
    int status = 0;
    cr_expect(waitpid(child, &status, 0) == child && status == 0, "the other process found no whole entry");
    cr_expect(access(only_entry("swingle/*"), R_OK) == 0);
}

Test(cache, lies_in_the_home_folder_by_default) {
    cr_assert(unsetenv("XDG_CACHE_HOME") == 0 && setenv("HOME", folder, 1) == 0);
    cr_expect(!is_cached(original));
    cr_expect(access(only_entry(".cache/swingle/*"), R_OK) == 0);
    cr_expect(is_cached(original));
}
