/* A command's life: enqueued, held until it may run, put on the timeline, waited for. */
#ifndef SIM_COMMAND_H
#define SIM_COMMAND_H

#include "objects.h"

/* What all enqueue calls have in common. */
struct request {
    const char *call;
    cl_command_queue queue;
    cl_bool blocks;
    cl_uint awaited_count;
    const cl_event *awaited;
    cl_event *event;
};

/* Call all of these without the driver's lock. */
cl_int command_enqueue(const struct request *request, const struct work *work);
void commands_flush(cl_command_queue queue);

/* These hang, in the name of the call, on a command that waits for a queue never flushed. */
void command_await(cl_event command, const char *call);
void commands_finish(cl_command_queue queue, const char *call);

/* The flag is up as soon as its kernel is placed, so the host is kept until it could be. */
void commands_await_write(cl_device_id device);

/* Counts a wait of this way. */
bool wait_returns_early(cl_device_id device, enum early_wait way);

#endif
