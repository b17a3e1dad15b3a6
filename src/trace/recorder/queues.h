/* The program's queues, and their devices. */
#pragma once

#include <stdint.h>

#include "trace/recorder/layer.h"

enum { MOST_QUEUE_PROPERTIES = 64 };

/* What the program asked for, where the layer has added profiling. */
struct forced_profiling {
    bool is_on;
    bool has_list;
    size_t list_length;
    cl_queue_properties list[MOST_QUEUE_PROPERTIES];
};

/* Events may outlive their queue, so an entry is never freed: it is used again with its handle. */
struct queue {
    cl_command_queue handle;
    struct queue *next_in_bucket;
    struct queue *older;
    uint32_t number;
    uint32_t device;
    uint32_t latest_command; /* Counted from 1. */
    bool has_device;
    bool is_in_order;
    bool is_profiled;
    struct forced_profiling forced;

    /* These belong to pending.c. */
    struct pending *first;
    struct pending **end;
    size_t added_since_wait;
    bool is_collected_now;
    bool needs_another_look;
    bool was_collected_this_round;
};

typedef cl_command_queue queue_creator(cl_context, cl_device_id, const cl_queue_properties *,
                                       cl_int *);

/* Creates it with profiling if the driver allows that, and else as the program asked. */
cl_command_queue queue_create_profiled(queue_creator *create, cl_context context,
                                       cl_device_id device, const cl_queue_properties *properties,
                                       cl_int *status);

/* Takes note of a queue. `forced` is NULL for an old one, which keeps what it has. Call it without
 * the lock. */
void queue_register(cl_command_queue handle, const struct forced_profiling *forced);

/* These need the lock. */
struct queue *queue_find(cl_command_queue handle);
struct queue *queues_newest(void);
void queues_forget_devices(void);

/* NULL for a user event. Call it without the lock. */
cl_command_queue queue_of_event(cl_event event);
