#include "procedures/service/client.h"

#include <pthread.h>
#include <stdlib.h>

#include "common/os/clock.h"
#include "common/quantile.h"
#include "procedures/service/service.h"

static struct service_request request_at(uint64_t seed, uint64_t index) {
    return (struct service_request){.a = index, .b = seed + 2 * index};
}

/* Not linear, so that a reply that is too high cannot make up for one that is too low. */
static void count_reply(struct tally *tally, uint32_t sum) {
    const uint64_t spread = (sum + UINT64_C(1)) * UINT64_C(0x9e3779b97f4a7c15);
    tally->count++;
    tally->checksum += spread ^ spread >> 29;
}

struct tally client_expected(uint64_t seed, uint64_t tasks) {
    struct tally tally = {0};
    for (uint64_t i = 0; i < tasks; i++) {
        const struct service_request request = request_at(seed, i);
        count_reply(&tally, (uint32_t)(request.a + request.b));
    }
    return tally;
}

static bool send(const struct client *client, uint64_t first, size_t count, struct problem *problem) {
    struct service_request requests[CLIENT_MAX_BATCH];
    for (size_t i = 0; i < count; i++)
        requests[i] = request_at(client->seed, first + i);
    size_t accepted = 0;
    return succeeded(
        swg_program_submit(client->program, 0, requests, sizeof *requests, count, client->patience_seconds, &accepted),
        problem);
}

/* Also returns once the run has ended; swg_program_wait then tells why. */
static bool receive_until(struct client *client, uint64_t total, struct problem *problem) {
    struct service_reply replies[CLIENT_MAX_BATCH];
    struct tally tally = client->received; /* a copy, since the sending thread reads the client's cache line */
    swg_status status = SWG_OK;
    for (size_t count = 1; count > 0 && tally.count < total;) {
        const size_t most = total - tally.count < CLIENT_MAX_BATCH ? total - tally.count : CLIENT_MAX_BATCH;
        status =
            swg_program_receive(client->program, 0, replies, sizeof *replies, most, client->patience_seconds, &count);
        for (size_t i = 0; i < count; i++)
            count_reply(&tally, replies[i].sum);
    }
    client->received = tally;
    return succeeded(status, problem);
}

bool client_drain(struct client *client, struct problem *problem) { return receive_until(client, UINT64_MAX, problem); }

/* One round trip that is not timed, so that the kernel has started. */
static bool greet(const struct client *client, struct problem *problem) {
    struct client greeter = *client;
    return send(&greeter, 0, 1, problem) && receive_until(&greeter, 1, problem);
}

bool client_time_trips(struct client *client, uint64_t tasks, double *seconds, struct problem *problem) {
    double *trips = malloc(tasks * sizeof *trips);
    if (!trips)
        return out_of_memory(problem);
    bool fine = greet(client, problem);
    for (uint64_t i = 0; fine && i < tasks; i++) {
        const double start = swg_clock_seconds();
        fine = send(client, i, 1, problem) && receive_until(client, i + 1, problem);
        trips[i] = swg_clock_seconds() - start;
    }
    if (fine)
        *seconds = median_of(trips, tasks);
    free(trips);
    return fine;
}

struct receiver {
    struct client *client;
    uint64_t tasks;
    bool fine;
    struct problem problem;
    double end;
};

static void *receive_stream(void *argument) {
    struct receiver *receiver = argument;
    receiver->fine = receive_until(receiver->client, receiver->tasks, &receiver->problem);
    receiver->end = swg_clock_seconds();
    return NULL;
}

bool client_time_stream(struct client *client, uint64_t tasks, size_t batch, double *seconds, struct problem *problem) {
    if (!greet(client, problem))
        return false;
    struct receiver receiver = {.client = client, .tasks = tasks};
    pthread_t thread;
    if (pthread_create(&thread, NULL, receive_stream, &receiver) != 0)
        return out_of_memory(problem);
    const double start = swg_clock_seconds();
    bool fine = true;
    for (uint64_t sent = 0; fine && sent < tasks; sent += batch)
        fine = send(client, sent, tasks - sent < batch ? tasks - sent : batch, problem);
    pthread_join(thread, NULL);
    *seconds = receiver.end - start;
    if (fine && !receiver.fine)
        *problem = receiver.problem;
    return fine && receiver.fine;
}
