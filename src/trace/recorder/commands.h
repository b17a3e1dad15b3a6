/* The steps of recording a command. Between the two readings of the clock there is nothing but the
 * driver's call. */
#pragma once

#include "trace/recorder/layer.h"

struct command {
    enum command_kind kind;
    const char *name; /* NULL for a kernel. */
    uint64_t size;
    uint64_t group_size;
    cl_bool blocking;
};

struct enqueueing {
    enum function function;
    cl_command_queue queue; /* NULL where only the event will tell. */
    cl_kernel kernel;
    cl_event *programs_event;
    cl_event own_event;
    bool wants_event;
    bool has_place;
    int64_t begin_ns;
    int64_t end_ns;
};

/* Takes the first four fields. Gives the place in which the driver is to put the event. */
cl_event *command_begin(struct enqueueing *call);

/* Whether there is a command to record. */
bool command_end(struct enqueueing *call, cl_int status);
void command_record(const struct enqueueing *call, struct command command);

/* The body of a function whose parameter `event` goes to the driver. The sizes are read only once
 * the driver has accepted the arguments. */
#define ENQUEUE(function, drivers_call, queue, kernel, ...)                   \
    {                                                                         \
        struct enqueueing call = {FUNCTION_##function, queue, kernel, event}; \
        event = command_begin(&call);                                         \
        const cl_int status = drivers_call;                                   \
        if (command_end(&call, status))                                       \
            command_record(&call, (struct command){__VA_ARGS__});             \
        return status;                                                        \
    }
