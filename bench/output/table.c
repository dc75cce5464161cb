/* Results for people: a heading for each case, and under it a row for each policy. Always on standard output. */
#include "bench/output/output.h"

#include <inttypes.h>
#include <string.h>

#include "common/number.h"

#define TIMES_FORMAT " %10s %7s %17s"
#define POINT_FORMAT " %12s %11s"

struct cell {
    char text[32];
};

/* Three significant digits and an SI prefix: "12.3 us", "81.0 Gtasks/s". */
static struct cell with_prefix(double value, const char *unit) {
    const struct prefix prefix = prefix_for(value);
    const double scaled = value / prefix.scale;
    const char *symbol = strcmp(prefix.symbol, "µ") == 0 ? "u" : prefix.symbol; /* printf pads by bytes */
    struct cell cell;
    snprintf(cell.text, sizeof cell.text, "%.*f %s%s", (scaled < 99.95) + (scaled < 9.995), scaled, symbol, unit);
    return cell;
}

static bool is_emulated(const struct output *output) { return output->device->backend == SWG_BACKEND_CPU; }

struct label {
    char text[256];
};

/* "steal patience=0" */
static struct label label_of(const char *name, const struct tuning *tuning) {
    struct label label;
    size_t length = (size_t)snprintf(label.text, sizeof label.text, "%s", name);
    for (size_t i = 0; i < MAX_TUNABLES && length < sizeof label.text; i++)
        if (tuning->given[i])
            length += (size_t)snprintf(label.text + length, sizeof label.text - length, " %s=%" PRIu64,
                                       tuning->policy->tunables[i].name, tuning->values[i]);
    return label;
}

static int label_width(const struct output *output) {
    size_t width = strlen("textbook");
    for (size_t i = 0; i < output->policies->count; i++) {
        const struct policy *policy = &output->policies->all[i];
        for (size_t j = 0; j < tunings_count(output->tunings, policy); j++) {
            const struct tuning tuning = tunings_at(output->tunings, policy, j);
            const size_t length = strlen(label_of(policy->name, &tuning).text);
            width = length > width ? length : width;
        }
    }
    return (int)width;
}

static void print_label(const struct output *output, const struct result *result) {
    printf("  %-*s", label_width(output), label_of(result->policy, &result->tuning).text);
}

static void begin(const struct output *output) {
    if (is_emulated(output))
        printf("CPU back end: times are emulated and say nothing about a GPU\n\n");
    else
        printf("%s (sm_%d, %d multiprocessors)\n\n", output->device->name, output->device->architecture,
               output->device->multiprocessors);
    printf("  %-*s", label_width(output), "policy");
    if (output->options->measure.metg)
        printf(" %8s" POINT_FORMAT, "its", "granularity", "efficiency");
    printf(TIMES_FORMAT "  verified\n", "median", "spread", "rate");
}

static void print_point(const struct result *result) {
    struct cell granularity = {"-"};
    struct cell efficiency = {"-"};
    if (result->granularity > 0 && result->metg.peak_rate > 0) {
        granularity = with_prefix(result->granularity, "s");
        snprintf(efficiency.text, sizeof efficiency.text, "%.1f%%", 100 * result->rate / result->metg.peak_rate);
    }
    printf(" %8" PRIu64 POINT_FORMAT, result->its, granularity.text, efficiency.text);
}

static void print_slices(const struct slices *slices, double budget_seconds) {
    printf("    %zu slice(s) of %s: median %s, longest %s", slices->count, with_prefix(budget_seconds, "s").text,
           with_prefix(slices->median_seconds, "s").text, with_prefix(slices->longest_seconds, "s").text);
    if (slices->longest_seconds > budget_seconds)
        printf(", which is %s over", with_prefix(slices->longest_seconds - budget_seconds, "s").text);
    putchar('\n');
}

static void print_activity(const struct inspection *inspection) {
    const swg_program_info *info = &inspection->program;
    const double total = info->busy_seconds + info->scheduling_seconds + info->idle_seconds;
    const double percent = total > 0 ? 100 / total : 0;
    printf("    busy %.1f%%, scheduling %.1f%%, idle %.1f%% of an instrumented %s; lane use %.1f%%; imbalance %.2f\n",
           info->busy_seconds * percent, info->scheduling_seconds * percent, info->idle_seconds * percent,
           with_prefix(inspection->seconds, "s").text, 100 * info->lane_use, info->imbalance);
    printf("    hand-overs %" PRIu64 "; queue high water %" PRIu64 "; wait p50 %s, p90 %s, p99 %s, max %s\n",
           info->handovers, inspection->queue_high_water, with_prefix(info->wait_p50_seconds, "s").text,
           with_prefix(info->wait_p90_seconds, "s").text, with_prefix(info->wait_p99_seconds, "s").text,
           with_prefix(info->wait_max_seconds, "s").text);
}

static void print_timed(const struct output *output, const struct result *result) {
    struct cell median = with_prefix(result->median, "s");
    struct cell rate = with_prefix(result->rate, result->spec->workload->rate_unit);
    struct cell spread = {"-"};
    if (result->sample_count > 1)
        snprintf(spread.text, sizeof spread.text, "%.1f%%", 100 * result->spread);
    printf(TIMES_FORMAT "  %s", median.text, spread.text, rate.text, verdict_name(result->verdict));
    if (result->remark.text[0])
        printf(": %s", result->remark.text);
    puts(is_emulated(output) ? "  (emulated)" : "");

    const struct inspection *inspection = &result->inspection;
    if (result->slices.count > 0)
        print_slices(&result->slices, output->options->measure.slice_seconds);
    if (inspection->has_activity)
        print_activity(inspection);
    if (inspection->has_trace)
        printf("    trace: %s, %" PRIu64 " events\n", inspection->trace_file, inspection->program.trace_events);
}

static void print(const struct output *output, const struct result *result) {
    if (result->spec != output->previous_case || !same_size(result->size, output->previous_size)) {
        const struct workload_case spec = case_with_its(result->spec, output->options, 0);
        print_case(stdout, &spec);
        print_size(stdout, result->size);
        putchar('\n');
    }
    print_label(output, result);
    if (output->options->measure.metg && result->outcome != OUTCOME_NOT_APPLICABLE)
        print_point(result);
    if (result->outcome == OUTCOME_TIMED)
        print_timed(output, result);
    else if (result->outcome == OUTCOME_NOT_APPLICABLE)
        printf(" not applicable: %s\n", result->remark.text);
    else
        printf(TIMES_FORMAT "  failed: %s\n", "-", "-", "-", outcome_name(result->outcome));

    bool has_answer = result->outcome == OUTCOME_TIMED || result->outcome == OUTCOME_WRONG_ANSWER;
    if (has_answer && output->options->command == COMMAND_RUN) {
        printf("  answer: ");
        print_answer(stdout, &result->answer);
        putchar('\n');
    }
}

static void print_metg_of(const struct metg *metg) {
    const struct cell seconds = with_prefix(metg->seconds, "s");
    if (metg->kind == METG_FOUND)
        printf(" %10s\n", seconds.text);
    else if (metg->kind == METG_AT_MOST)
        printf(" %10s at most: even its=1 reaches half of the peak\n", seconds.text);
    else if (metg->kind == METG_NEVER)
        printf(" none: it never reaches half of the peak, only %.1f%%\n", 100 * metg->best_rate / metg->peak_rate);
    else
        printf(" not measured\n");
}

static void print_metg(const struct output *output, const struct result *results, size_t count) {
    if (count == 0 || results->metg.peak_rate == 0)
        return;
    printf("METG, at half of a peak of %s, with %" PRIu64 " worker(s)%s\n",
           with_prefix(results->metg.peak_rate, results->spec->workload->rate_unit).text, results->workers,
           is_emulated(output) ? "  (emulated)" : "");
    for (const struct result *result = results; result < results + count; result++) {
        if (result->ends_curve && result->outcome != OUTCOME_NOT_APPLICABLE) {
            print_label(output, result);
            print_metg_of(&result->metg);
        }
    }
}

const struct printer table_printer = {.begin = begin, .print = print, .print_metg = print_metg};
