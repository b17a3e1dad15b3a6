/* The ways in which a host can wait for a command. */
#pragma once

#include "device/bench.h"

struct way_to_wait {
    const char *name;
    /* Returns once the event's command, the last of its queue, is complete. */
    MUST_CHECK bool (*wait)(struct bench *bench, cl_command_queue queue, cl_event event);
};

MUST_CHECK bool wait_by_finish(struct bench *bench, cl_command_queue queue, cl_event event);
MUST_CHECK bool wait_for_event(struct bench *bench, cl_command_queue queue, cl_event event);

/* These ask for the status over and over: with a yield in between, or with a nap. */
#define NAP_NS 100000
MUST_CHECK bool wait_by_polling(struct bench *bench, cl_command_queue queue, cl_event event);
MUST_CHECK bool wait_by_napping(struct bench *bench, cl_command_queue queue, cl_event event);

/* Sleeps until a callback wakes the thread. Prepare once, before anything is timed. */
MUST_CHECK bool wait_prepare_callbacks(struct bench *bench);
MUST_CHECK bool wait_for_callback(struct bench *bench, cl_command_queue queue, cl_event event);
