#include "callbacks.h"

#include "driver.h"
#include "faults.h"
#include "host_time.h"
#include "timeline.h"

#include <stdlib.h>

typedef void (*event_listener)(cl_event, cl_int, void *);

struct callback {
    struct callback *next;
    cl_event event;
    cl_int awaited_status;
    event_listener listener;
    void *data;
};

/* Oldest first, under the driver's lock. */
static struct callback *pending;
static struct callback **pending_end = &pending;

static bool is_due(cl_event event, int64_t now_ns)
{
    const enum disorder disorder = event->object.device->config->disorder;
    if (disorder == CALLS_BACK_EARLY || disorder == NEVER_CALLS_BACK)
        return disorder == CALLS_BACK_EARLY;

    const bool is_flushed = event->position <= event->queue->flushed_count;
    return event->is_scheduled && (is_flushed || completion_ns(event) <= now_ns);
}

static struct callback *take_due_callback(void)
{
    driver_lock();
    const int64_t now_ns = pending ? host_now_ns() : 0;
    struct callback **link = &pending;
    while (*link && !is_due((*link)->event, now_ns))
        link = &(*link)->next;
    struct callback *callback = *link;
    if (callback) {
        *link = callback->next;
        if (!callback->next)
            pending_end = link;
    }
    driver_unlock();
    return callback;
}

void callbacks_deliver(void)
{
    /* A callback may call the driver; the outer loop then delivers the rest, without recursion. */
    static _Thread_local bool is_delivering;
    if (is_delivering)
        return;
    is_delivering = true;
    for (struct callback *callback; (callback = take_due_callback()) != NULL;) {
        host_sleep_until(completion_ns(callback->event) +
                         callback->event->object.device->config->late_callback);
        callback->listener(callback->event, callback->awaited_status, callback->data);
        event_release(callback->event);
        free(callback);
    }
    is_delivering = false;
}

cl_int sim_clSetEventCallback(cl_event event, cl_int status, event_listener listener, void *data)
{
    if (CALL_FAILS(event->object.device))
        return CL_OUT_OF_RESOURCES;
    if (!listener || status < CL_COMPLETE || status > CL_SUBMITTED)
        return CL_INVALID_VALUE;
    struct callback *callback = malloc(sizeof *callback);
    if (!callback)
        return CL_OUT_OF_HOST_MEMORY;
    *callback = (struct callback){NULL, event, status, listener, data};
    object_retain(&event->object);
    event->object.device->has_had_callback = true;

    driver_lock();
    *pending_end = callback;
    pending_end = &callback->next;
    driver_unlock();
    callbacks_deliver();
    return CL_SUCCESS;
}
