/* A service: the kernel stays resident while the host submits tasks and receives their results.
 *
 *     make build/service && build/service */
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include <swingle/swingle.h>

static const char device_source[] = "#include <swingle/procedure.cuh>\n"
                                    "struct Add : swg::Procedure {\n"
                                    "    struct Payload { uint64_t a, b; };\n"
                                    "    struct Result { uint32_t sum; };\n"
                                    "    static __device__ void run(swg::Task<Add> &task, const Payload &terms) {\n"
                                    "        task.complete({static_cast<uint32_t>(terms.a + terms.b)});\n"
                                    "    }\n"
                                    "};\n";

struct terms {
    uint64_t a, b;
};

enum { MOST_TRIPS = 2000, BATCH = 1024, CAPACITY = 1 << 16 };
static const double seconds_for_each_part = 0.25;

static void must(swg_status status) {
    if (status != SWG_OK) {
        fprintf(stderr, "service: %s\n", swg_last_error());
        exit(1);
    }
}

static struct timespec now(void) {
    struct timespec time;
    timespec_get(&time, TIME_UTC);
    return time;
}

static double seconds_since(struct timespec start) {
    const struct timespec end = now();
    return (double)(end.tv_sec - start.tv_sec) + (double)(end.tv_nsec - start.tv_nsec) * 1e-9;
}

static int by_value(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* One task at a time. Returns the number of wrong results. */
static size_t time_round_trips(swg_program *program) {
    static double seconds[MOST_TRIPS];
    size_t trips = 0;
    size_t wrong = 0;
    const struct timespec start = now();
    do {
        const struct terms terms = {trips, 7};
        uint32_t sum = 0;
        size_t count = 0;
        const struct timespec sent = now();
        must(swg_program_submit(program, 0, &terms, sizeof terms, 1, SWG_WAIT_FOREVER, &count));
        must(swg_program_receive(program, 0, &sum, sizeof sum, 1, SWG_WAIT_FOREVER, &count));
        seconds[trips++] = seconds_since(sent);
        wrong += count != 1 || sum != terms.a + terms.b;
    } while (trips < MOST_TRIPS && seconds_since(start) < seconds_for_each_part);
    qsort(seconds, trips, sizeof *seconds, by_value);
    printf("round trip: %.2f us, the median of %zu\n", seconds[trips / 2] * 1e6, trips);
    return wrong;
}

/* Results come in no fixed order, so the two sides compare sums. */
struct tally {
    swg_program *program;
    uint64_t count;
    uint64_t sum;
};

static void *receive_all(void *argument) {
    struct tally *received = argument;
    uint32_t sums[BATCH];
    size_t count = 0;
    do { /* a count of 0 means that the run has ended */
        must(swg_program_receive(received->program, 0, sums, sizeof *sums, BATCH, SWG_WAIT_FOREVER, &count));
        received->count += count;
        for (size_t i = 0; i < count; i++)
            received->sum += sums[i];
    } while (count > 0);
    return NULL;
}

/* Streams tasks while another thread receives, then closes the service. Returns 1 if the results are wrong. */
static size_t time_stream(swg_program *program, uint64_t most_tasks) {
    struct tally sent = {0};
    struct tally received = {.program = program};
    pthread_t receiver;
    if (pthread_create(&receiver, NULL, receive_all, &received) != 0)
        return 1;
    const struct timespec start = now();
    while (sent.count < most_tasks && seconds_since(start) < seconds_for_each_part) {
        struct terms batch[BATCH];
        for (size_t i = 0; i < BATCH; i++) {
            batch[i] = (struct terms){sent.count++, i};
            sent.sum += (uint32_t)(batch[i].a + batch[i].b);
        }
        size_t accepted = 0;
        must(swg_program_submit(program, 0, batch, sizeof *batch, BATCH, SWG_WAIT_FOREVER, &accepted));
    }
    must(swg_program_close(program));
    must(swg_program_wait(program, SWG_WAIT_FOREVER));
    pthread_join(receiver, NULL);
    printf("stream: %.2f million tasks a second, over %" PRIu64 " tasks\n",
           (double)sent.count / seconds_since(start) * 1e-6, sent.count);
    return received.count != sent.count || received.sum != sent.sum;
}

int main(void) {
    const swg_source source = {.name = "add.cu", .text = device_source};
    const char *const procedure = "Add";
    const swg_program_config config = {.size = sizeof config,
                                       .sources = &source,
                                       .source_count = 1,
                                       .procedures = &procedure,
                                       .procedure_count = 1,
                                       .service_capacity = CAPACITY};
    swg_runtime *runtime = NULL;
    swg_program *program = NULL;
    swg_runtime_info device = {.size = sizeof device};
    must(swg_runtime_create(NULL, &runtime));
    must(swg_runtime_get_info(runtime, &device));
    must(swg_program_create(runtime, &config, &program));

    /* Without a timeout, a service stays resident for as long as it is open. */
    const swg_run_config run = {.size = sizeof run, .timeout_seconds = 5};
    must(swg_program_start(program, &run));
    size_t wrong = time_round_trips(program);
    wrong += time_stream(program, device.backend == SWG_BACKEND_CPU ? UINT64_C(16) * BATCH : UINT64_MAX);
    puts(wrong == 0 ? "all results are right" : "some results are wrong");

    swg_program_destroy(program);
    swg_runtime_destroy(runtime);
    return wrong == 0 ? 0 : 1;
}
