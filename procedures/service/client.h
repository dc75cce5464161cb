/* The host as the client of a running service. */
#ifndef PROCEDURES_SERVICE_CLIENT_H
#define PROCEDURES_SERVICE_CLIENT_H

#include "common/problem.h"

enum { CLIENT_MAX_BATCH = 4096 };

/* Replies come in no fixed order, so the two sides compare sums. */
struct tally {
    uint64_t count;
    uint64_t checksum;
};

struct client {
    swg_program *program;
    double patience_seconds; /* of each call that waits */
    uint64_t seed;
    struct tally received;
};

/* Sends each task once the one before it is back, and gives the median time of a trip. */
bool client_time_trips(struct client *client, uint64_t tasks, double *seconds, struct problem *problem);
/* Sends batches while another thread receives, and gives the time from the first request to the last reply. */
bool client_time_stream(struct client *client, uint64_t tasks, size_t batch, double *seconds, struct problem *problem);
/* After the run has ended: counts any replies beyond those that were asked for. */
bool client_drain(struct client *client, struct problem *problem);

struct tally client_expected(uint64_t seed, uint64_t tasks);

#endif
