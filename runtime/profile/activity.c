#include "runtime/profile/activity.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/base/error.h"

/* On both sides, the workers' records lie behind the tally. */
static struct swg_worker_activity *workers_behind(struct swg_tally *tally) { return (void *)(tally + 1); }
static size_t tally_bytes(const struct swg_activity *activity) {
    return sizeof(struct swg_tally) + activity->worker_count * sizeof(struct swg_worker_activity);
}

static swg_status create_trace(struct swg_activity *activity, uint64_t capacity) {
    swg_runtime *runtime = activity->runtime;
    struct swg_activity_launch *launch = &activity->on_device;
    /* Each worker may leave its last page nearly empty. */
    launch->pages = (uint32_t)(capacity + SWG_PAGE_EVENTS - 1) / SWG_PAGE_EVENTS + activity->worker_count;
    const size_t bytes = (size_t)launch->pages * SWG_PAGE_EVENTS * sizeof *launch->events;
    void *events = NULL;
    const swg_status status = runtime->backend->alloc(runtime->device, bytes, &events);
    if (status == SWG_ERROR_MEMORY)
        return swg_fail(status,
                        "a trace of %" PRIu64 " events needs %zu MB, which %s does not have free; lower trace_capacity",
                        capacity, bytes / 1000000, runtime->info.name);
    launch->events = events;
    activity->device_bytes += bytes;
    return status;
}

swg_status swg_activity_create(struct swg_activity *activity, const swg_program_config *config, uint32_t most_workers) {
    if (swg_unit_timing_level(config) < SWG_PROFILE_WORKERS)
        return SWG_OK;
    activity->worker_count = most_workers;
    struct swg_activity_launch *launch = &activity->on_device;
    activity->device_bytes = tally_bytes(activity);
    activity->tally = malloc(tally_bytes(activity));
    if (activity->tally == NULL)
        return swg_out_of_memory();
    void *memory = NULL;
    SWG_TRY(swg_runtime_alloc(activity->runtime, activity->device_bytes, &memory));
    launch->tally = memory;
    launch->workers = workers_behind(launch->tally);
    return config->trace_capacity != 0 ? create_trace(activity, config->trace_capacity) : SWG_OK;
}

void swg_activity_destroy(struct swg_activity *activity) {
    swg_runtime_free(activity->runtime, activity->on_device.events);
    swg_runtime_free(activity->runtime, activity->on_device.tally);
    free(activity->tally);
}

swg_status swg_activity_prepare(struct swg_activity *activity, uint32_t workers, bool resumes) {
    struct swg_tally *tally = activity->on_device.tally;
    activity->is_collected = false;
    activity->worker_count = workers;
    return tally == NULL || resumes ? SWG_OK : swg_runtime_zero(activity->runtime, tally, sizeof *tally);
}

static double busy_ns(const struct swg_worker_activity *worker) {
    return (double)(worker->state_ns[SWG_DOING_TASKS] + worker->state_ns[SWG_DOING_HELPING]);
}

static void add_up_workers(const struct swg_worker_activity *workers, uint32_t count, swg_program_info *info) {
    double busy = 0, busiest = 0, scheduling = 0, idle = 0, lanes = 0;
    uint32_t longest_wait = 0;
    info->trace_events = info->trace_dropped = 0;
    for (const struct swg_worker_activity *worker = workers; worker < workers + count; worker++) {
        const uint64_t *ns = worker->state_ns;
        busy += busy_ns(worker);
        busiest = fmax(busiest, busy_ns(worker));
        scheduling += (double)(ns[SWG_DOING_SCHEDULING] + ns[SWG_DOING_RANGE] + ns[SWG_DOING_GATHERING]);
        idle += (double)(ns[SWG_DOING_IDLE] + ns[SWG_DOING_FOLLOWING]);
        lanes += (double)worker->lane_ns;
        longest_wait = worker->longest_wait > longest_wait ? worker->longest_wait : longest_wait;
        info->trace_events += worker->events;
        info->trace_dropped += worker->dropped;
    }
    info->busy_seconds = busy * 1e-9;
    info->scheduling_seconds = scheduling * 1e-9;
    info->idle_seconds = idle * 1e-9;
    info->lane_use = busy > 0 ? lanes / 32 / busy : 0;
    info->imbalance = busy > 0 ? busiest * count / busy : 0;
    info->wait_max_seconds = (double)longest_wait * SWG_WAIT_UNIT_NS * 1e-9;
}

/* In seconds. The inverse of bucket_of in waits.cuh. */
static double middle_of(uint32_t bucket) {
    const uint32_t shift = bucket < SWG_WAIT_STEPS ? 0 : bucket / SWG_WAIT_STEPS - 1;
    const double width = ldexp(1, (int)shift);
    return ((bucket - shift * SWG_WAIT_STEPS) * width + (width - 1) / 2) * SWG_WAIT_UNIT_NS * 1e-9;
}

static void find_percentiles(const struct swg_tally *tally, swg_program_info *info) {
    double up_to[SWG_WAIT_BUCKETS];
    double tasks = 0;
    for (uint32_t bucket = 0; bucket < SWG_WAIT_BUCKETS; bucket++) {
        for (uint32_t shard = 0; shard < SWG_WAIT_SHARDS; shard++)
            tasks += (double)tally->waits[shard][bucket];
        up_to[bucket] = tasks;
    }
    const double percents[] = {50, 90, 99};
    double *const waits[] = {&info->wait_p50_seconds, &info->wait_p90_seconds, &info->wait_p99_seconds};
    uint32_t bucket = 0;
    for (size_t i = 0; i < sizeof percents / sizeof *percents; i++) {
        while (up_to[bucket] * 100 < tasks * percents[i])
            bucket++;
        *waits[i] = fmin(middle_of(bucket), info->wait_max_seconds);
    }
}

swg_status swg_activity_collect(struct swg_activity *activity) {
    if (activity->tally == NULL)
        return SWG_OK;
    SWG_TRY(swg_runtime_download(activity->runtime, activity->tally, activity->on_device.tally, tally_bytes(activity)));
    add_up_workers(workers_behind(activity->tally), activity->worker_count, &activity->summary);
    find_percentiles(activity->tally, &activity->summary);
    activity->is_collected = true;
    return SWG_OK;
}

swg_status swg_activity_fetch_trace(const struct swg_activity *activity, struct swg_event **events, size_t *count) {
    const struct swg_activity_launch *on_device = &activity->on_device;
    if (on_device->events == NULL)
        return swg_fail(SWG_ERROR_INVALID, "the program keeps no trace; create it with a trace_capacity");
    if (!activity->is_collected)
        return swg_fail(SWG_ERROR_INVALID, "there is no trace until a run has ended and has been waited for");
    const uint32_t asked = activity->worker_count + activity->tally->pages_asked;
    const size_t room = (size_t)(asked < on_device->pages ? asked : on_device->pages) * SWG_PAGE_EVENTS;
    struct swg_event *all = *events = malloc(room * sizeof *all);
    if (all == NULL)
        return swg_out_of_memory();
    SWG_TRY(swg_runtime_download(activity->runtime, all, on_device->events, room * sizeof *all));

    /* Closes up what the workers left of their last pages. A worker's pages rise, so its events stay in order. */
    *count = 0;
    for (size_t page = 0; page < room; page += SWG_PAGE_EVENTS) {
        const size_t end = workers_behind(activity->tally)[all[page].worker].next_event;
        const size_t used = end - page < SWG_PAGE_EVENTS ? end - page : SWG_PAGE_EVENTS;
        memmove(all + *count, all + page, used * sizeof *all);
        *count += used;
    }
    return SWG_OK;
}
