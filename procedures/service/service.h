/* What the host and the tasks of the service share. */
#ifndef PROCEDURES_SERVICE_SERVICE_H
#define PROCEDURES_SERVICE_SERVICE_H

#include <stdint.h>

struct service_request {
    uint64_t a, b;
};

struct service_reply {
    uint32_t sum;
};

#endif
