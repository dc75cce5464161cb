/* What the host shares with traced.cu. */
#ifndef TESTS_DEVICE_TRACED_H
#define TESTS_DEVICE_TRACED_H

#include <stdint.h>

/* The head of a payload. */
struct traced_node {
    uint32_t depth; /* of the tree below */
    uint32_t fan;
};

struct traced_args {
    uint32_t *places;   /* if not null, gets the multiprocessor of a task of each depth */
    uint32_t linger_ns; /* after its spawns */
    uint32_t fails;     /* at the leaves */
};

#endif
