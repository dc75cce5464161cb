#include "bench/report/report.h"

#include <errno.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "bench/cli/overwrites.h"
#include "bench/report/page.h"
#include "bench/results/arguments.h"
#include "common/output_file.h"

static const char help[] =
    "Usage: swingle report RESULTS.json... -o FILE.html [--svg FOLDER]\n"
    "\n"
    "Turns results of `swingle bench --json` into one HTML file that needs no other. As the results allow, it plots\n"
    "rate by policy, efficiency against task size (from --metg) and scaling with the worker count (from --blocks\n"
    "1,8,64). It needs gnuplot.\n"
    "\n"
    "Options:\n"
    "  -o, --output FILE     the HTML file to write\n"
    "  --svg FOLDER          write each plot there as an SVG file; then -o may be left out\n"
    "  -h, --help            this text\n"
    "\n"
    "Exit status: 0; 1 if the output could not be written; 2 for bad usage or input, or no working gnuplot.\n";

enum { KEY_HELP = 'h', KEY_OUTPUT = 'o', KEY_SVG = 256 };

static const struct option long_options[] = {{"output", required_argument, NULL, KEY_OUTPUT},
                                             {"svg", required_argument, NULL, KEY_SVG},
                                             {"help", no_argument, NULL, KEY_HELP},
                                             {0}};

struct request {
    struct arguments arguments;
    const char *output, *svg_folder; /* or NULL */
    bool help;
};

/* `-o *.json` is an easy slip, and results may have taken hours. */
static bool check_output(const struct request *request, struct problem *problem) {
    const char *ending = strrchr(request->output, '.');
    if (ending && (strcasecmp(ending, ".json") == 0 || strcasecmp(ending, ".csv") == 0))
        return refuse(problem, "-o names the HTML file to write, and %s looks like results", request->output);
    if (ending && strcasecmp(ending, ".svg") == 0)
        return refuse(problem, "-o names the HTML file to write; --svg FOLDER writes the plots as SVG");
    for (size_t i = 0; i < request->arguments.path_count; i++)
        if (is_same_file(request->arguments.paths[i], request->output))
            return refuse(problem, "-o would overwrite the results in %s", request->output);
    return options_check_output_name("--output", request->output, problem) &&
           output_file_check(request->output, problem);
}

static bool read_request(struct request *request, struct problem *problem) {
    for (int key; (key = arguments_next(&request->arguments, problem)) != ARGUMENTS_END;) {
        if (key == ARGUMENTS_REFUSED)
            return false;
        if (key == KEY_OUTPUT)
            request->output = optarg;
        if (key == KEY_SVG)
            request->svg_folder = optarg;
        request->help |= key == KEY_HELP;
    }
    if (request->help)
        return true;
    if (request->arguments.path_count == 0 || (!request->output && !request->svg_folder))
        return refuse(problem, "report takes RESULTS.json... -o FILE.html");
    if (request->svg_folder && !options_check_output_name("--svg", request->svg_folder, problem))
        return false;
    return !request->output || check_output(request, problem);
}

static bool draw_section(struct page *page, enum topic topic, struct pool *pool, struct problem *problem) {
    struct section *section = &page->sections[topic];
    const struct plans plans = plans_make(pool, page->results->records, topic);
    for (const struct plan *plan = plans.all; plan < plans.all + plans.count; plan++) {
        struct chart chart;
        for (size_t part = 0; chart_make(&chart, plan, part, &page->palette, pool); part++) {
            if (section->count == MOST_FIGURES) {
                section->left_out++;
                continue;
            }
            struct figure *figure = &section->figures[section->count++];
            if (!figure_draw(figure, &chart, section->count, pool, problem))
                return false;
        }
    }
    if (section->left_out)
        warn_user("only the first %d of %zu plots of one kind are drawn; the table has every result", MOST_FIGURES,
                  section->count + section->left_out);
    return true;
}

static bool write_svg_files(const struct page *page, const char *folder, struct pool *pool, struct problem *problem) {
    if (mkdir(folder, 0777) != 0 && errno != EEXIST)
        return refuse(problem, "cannot make the folder %s: %s", folder, strerror(errno));
    for (const struct section *section = page->sections; section < page->sections + TOPICS; section++) {
        for (const struct figure *figure = section->figures; figure < section->figures + section->count; figure++) {
            struct output_file file;
            if (!output_file_open(&file, pool_format(pool, "%s/%s", folder, figure->file_name), problem))
                return false;
            fputs(figure->svg, file.stream);
            if (!output_file_commit(&file, problem))
                return false;
        }
    }
    return true;
}

static bool write_html_file(const struct page *page, const char *path, struct pool *pool, struct problem *problem) {
    struct output_file file;
    if (!output_file_open(&file, path, problem))
        return false;
    page_write(file.stream, page, pool);
    return output_file_commit(&file, problem);
}

static enum exit_status report(const struct request *request, struct page *page, struct pool *pool,
                               struct problem *problem) {
    if (page->results->records.count == 0)
        warn_user("the files hold no results, so there is nothing to plot");
    for (enum topic topic = 0; topic < TOPICS; topic++)
        if (!draw_section(page, topic, pool, problem))
            return EXIT_USAGE;
    const bool written = (!request->output || write_html_file(page, request->output, pool, problem)) &&
                         (!request->svg_folder || write_svg_files(page, request->svg_folder, pool, problem));
    return written ? EXIT_OK : EXIT_FAILED;
}

enum exit_status report_main(int argc, char *const *argv, struct pool *pool, struct problem *problem) {
    struct request request = {.arguments = arguments_open(argc, argv, "ho:", long_options, pool)};
    if (!read_request(&request, problem))
        return EXIT_USAGE;
    if (request.help) {
        fputs(help, stdout);
        return EXIT_OK;
    }
    struct results results;
    enum exit_status status = EXIT_USAGE;
    if (results_read(&results, request.arguments.paths, request.arguments.path_count, pool, problem)) {
        struct page page = {.results = &results, .palette = palette_open(results.records)};
        status = report(&request, &page, pool, problem);
        palette_close(&page.palette);
    }
    results_close(&results);
    return status;
}
