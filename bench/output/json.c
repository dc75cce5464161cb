/* Results for programs: one JSON object, with each result on a line of its own. */
#include "bench/output/output.h"

#include <inttypes.h>
#include <math.h>

#include "bench/output/figures.h"
#include "bench/output/json_values.h"
#include "bench/output/versions.h"

static json_t *from_tuning(const struct tuning *tuning) {
    json_t *object = json_object();
    for (size_t i = 0; tuning->policy && i < tuning->policy->tunable_count; i++)
        json_put_count(object, tuning->policy->tunables[i].name, tuning->values[i]);
    return object;
}

static json_t *from_metg(const struct result *result) {
    const struct metg *metg = &result->metg;
    json_t *object = json_object();
    json_put_text(object, "status", metg_kind_name(metg->kind));
    json_put_real(object, "seconds", metg->seconds > 0 ? metg->seconds : NAN);
    json_put_real(object, "peak_rate", metg->peak_rate);
    json_put_count(object, "workers", result->workers);
    json_put_real(object, "granularity", result->granularity);
    json_put_real(object, "efficiency", result->rate / metg->peak_rate);
    return object;
}

static json_t *from_answer(const struct answer *answer) {
    json_t *object = json_object();
    for (size_t i = 0; i < answer_field_count(answer); i++) {
        const struct answer_field *field = &answer->fields[i];
        if (field->text)
            json_put_text(object, field->name, field->text);
        else if (field->is_real)
            json_put_real(object, field->name, field->real);
        else
            json_object_set_new(object, field->name, json_integer(field->integer));
    }
    return object;
}

static json_t *from_procedure(const struct procedure_result *procedure) {
    json_t *object = json_object();
    json_put_text(object, "name", procedure->name);
    json_put_count(object, "width", procedure->info.width);
    json_put_count(object, "payload_bytes", procedure->info.payload_bytes);
    json_put_count(object, "scratch_bytes", procedure->info.scratch_bytes);
    json_put_count(object, "deque_capacity", procedure->info.deque_capacity);
    json_put_count(object, "tasks", procedure->info.tasks);
    json_put_count(object, "queue_high_water", procedure->info.queue_high_water);
    if (procedure->info.end_seconds > 0) {
        json_put_real(object, "busy_seconds", procedure->info.busy_seconds);
        json_put_real(object, "end_seconds", procedure->info.end_seconds);
    }
    return object;
}

static json_t *from_counters(const struct result *result) {
    const swg_program_info *program = &result->program;
    json_t *object = json_object();
    json_put_count(object, "tasks", program->tasks);
    json_put_count(object, "handovers", program->handovers);
    json_put_count(object, "registers", program->registers);
    json_put_count(object, "spill_bytes", program->spill_bytes);
    json_put_real(object, "occupancy", program->occupancy);
    json_put_count(object, "blocks", program->blocks);
    json_put_count(object, "block_threads", program->block_threads);
    json_put_count(object, "shared_bytes", program->shared_bytes);
    json_put_count(object, "workers", program->workers);
    json_put_count(object, "queue_capacity", program->queue_capacity);
    json_put_count(object, "device_bytes", program->device_bytes);
    json_t *procedures = json_array();
    for (size_t i = 0; i < result->procedure_count; i++)
        json_array_append_new(procedures, from_procedure(&result->procedures[i]));
    json_object_set_new(object, "procedures", procedures);
    return object;
}

static json_t *from_figures(struct figures figures) {
    json_t *object = json_object();
    for (const struct figure *figure = figures.all; figure->name; figure++) {
        if (figure->is_count)
            json_put_count(object, figure->name, (uint64_t)figure->value);
        else
            json_put_real(object, figure->name, figure->value);
    }
    return object;
}

static json_t *from_trace(const struct inspection *inspection) {
    json_t *object = json_object();
    json_put_text(object, "file", inspection->trace_file);
    json_put_count(object, "events", inspection->program.trace_events);
    json_put_count(object, "dropped", inspection->program.trace_dropped);
    return object;
}

static void add_extras(json_t *object, const struct options *options, const struct result *result) {
    if (options->metg)
        json_object_set_new(object, "metg", from_metg(result));
    if (result->slices.count > 0)
        json_object_set_new(object, "slices", from_figures(figures_of_slices(&result->slices, options->slice_seconds)));
    if (result->inspection.has_counters)
        json_object_set_new(object, "profile", from_figures(figures_of_inspection(&result->inspection)));
    if (result->inspection.has_trace)
        json_object_set_new(object, "trace", from_trace(&result->inspection));
}

static json_t *from_result(const struct output *output, const struct result *result) {
    const swg_backend backend = output->device->backend;
    const struct workload_case spec = case_with_its(result->spec, output->options, result->its);
    json_t *object = json_object();
    json_put_text(object, "workload", result->spec->workload->name);
    json_object_set_new(object, "params", json_from_params(&spec.params));
    json_put_text(object, "policy", result->policy);
    json_object_set_new(object, "tunables", from_tuning(&result->tuning));
    json_object_set_new(object, "blocks", result->blocks > 0 ? json_integer(result->blocks) : json_null());
    json_put_text(object, "backend", backend_names[backend]);
    json_object_set_new(object, "emulated", json_boolean(backend == SWG_BACKEND_CPU));
    json_put_text(object, "status", outcome_name(result->outcome));
    json_put_text(object, "verified", verdict_name(result->verdict));
    if (result->remark.text[0])
        json_put_text(object, "remark", result->remark.text);

    bool timed = result->outcome == OUTCOME_TIMED;
    json_object_set_new(object, "seconds", timed ? json_real(result->median) : json_null());
    json_t *samples = json_array();
    for (size_t i = 0; i < result->sample_count; i++)
        json_array_append_new(samples, json_real(result->samples[i]));
    json_object_set_new(object, "samples", samples);
    json_object_set_new(object, "answer", from_answer(&result->answer));
    if (timed) {
        json_object_set_new(object, "spread", result->sample_count > 1 ? json_real(result->spread) : json_null());
        json_put_real(object, "rate", result->rate);
        json_put_text(object, "rate_unit", result->spec->workload->rate_unit);
        add_extras(object, output->options, result);
    }
    if (timed && result->procedure_count > 0) {
        json_object_set_new(object, "cached", json_boolean(result->program.cached));
        json_put_real(object, "create_seconds", result->create_seconds);
        json_object_set_new(object, "counters", from_counters(result));
    }
    return object;
}

static json_t *from_shard(const struct shard *shard) {
    return json_pack("{sI sI}", "rank", (json_int_t)shard->rank, "ranks", (json_int_t)shard->ranks);
}

static void print_member(FILE *stream, const char *key, json_t *value) {
    fprintf(stream, ",\n \"%s\": ", key);
    json_write(stream, value);
}

static void begin(const struct output *output) {
    json_t *command = json_array();
    for (char *const *word = output->options->argv; *word; word++)
        json_array_append_new(command, json_from_text(*word));

    fprintf(output->stream, "{\"schema\": %d, \"version\": \"%s\", \"seed\": %" PRIu64, JSON_SCHEMA, swg_version(),
            output->options->seed);
    print_member(output->stream, "command", command);
    print_member(output->stream, "device", json_from_device(output->device));
    if (output->options->shard)
        print_member(output->stream, "shard", from_shard(output->shard));
    fputs(",\n \"results\": [\n", output->stream);
}

static void print(const struct output *output, const struct result *result) {
    /* The comma leads, so that the line is whole before progress or a warning shares the terminal. */
    fputs(output->previous_case ? " ," : "  ", output->stream);
    json_write(output->stream, from_result(output, result));
    fputc('\n', output->stream);
}

static json_t *from_version(int version) { return version > 0 ? json_integer(version) : json_null(); }

/* The versions come last, since the library loads NVRTC only once it needs it. */
static void end(const struct output *output) {
    const struct versions versions =
        output->device->backend == SWG_BACKEND_CUDA ? versions_find() : (struct versions){0};
    fputs(" ]", output->stream);
    print_member(output->stream, "versions",
                 json_pack("{so so so}", "driver", versions.driver[0] ? json_from_text(versions.driver) : json_null(),
                           "cuda_runtime", from_version(versions.cuda_runtime), "nvrtc", from_version(versions.nvrtc)));
    fputs("}\n", output->stream);
}

const struct printer json_printer = {.begin = begin, .print = print, .end = end};
