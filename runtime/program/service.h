/* The host's side of a service: submitting tasks to a resident kernel, and receiving their results. */
#ifndef SWINGLE_RUNTIME_PROGRAM_SERVICE_H
#define SWINGLE_RUNTIME_PROGRAM_SERVICE_H

#include "runtime/backend/watcher.h"
#include "runtime/program/module.h"

struct swg_service {
    const struct swg_module *module;
    uint64_t *channels; /* NULL if the program is no service */
    uint32_t channel_words;
    uint32_t run_number; /* changes under both locks */
    pthread_mutex_t inlet_lock;
    bool is_open;
    uint32_t submitted;
    uint32_t positions[2 * SWG_MAX_PROCEDURES]; /* the host's, in each channel */
    pthread_mutex_t outlet_lock;
    struct swg_watcher watcher;
};

swg_status swg_service_create(struct swg_service *service, uint32_t capacity);
void swg_service_destroy(struct swg_service *service);
void swg_service_begin_run(struct swg_service *service);
void swg_service_set_open(struct swg_service *service, bool is_open);

/* Any thread. See swg_program_submit, swg_program_receive and swg_program_close. */
swg_status swg_service_submit(struct swg_service *service, size_t procedure, const void *payloads, size_t count,
                              double seconds, size_t *accepted);
swg_status swg_service_receive(struct swg_service *service, size_t procedure, void *results, size_t most,
                               double seconds, size_t *count);
void swg_service_close(struct swg_service *service);

#endif
