/* Records flushes and waits, and collects what a wait has completed. */
#include "trace/recorder/recorder.h"

#include <stdlib.h>

#include "base/os/clock.h"

struct awaited {
    cl_uint count; /* 0 for all that is in the queue. */
    const cl_event *events;
};

static uint32_t last_command(const struct queue *queue, struct awaited awaited)
{
    uint32_t last = awaited.count == 0 ? queue->latest_command : 0;
    for (cl_uint i = 0; i < awaited.count; i++)
        if (event_origin(awaited.events[i]).command > last)
            last = event_origin(awaited.events[i]).command;
    return last;
}

/* On a queue that is not known, it stays a call like any other. */
static void record(struct traced_call call, enum call_kind kind, cl_command_queue handle,
                   struct awaited awaited)
{
    layer_lock();
    const struct queue *queue = queue_find(handle);
    if (queue && queue->has_device) {
        call.kind = (uint8_t)kind;
        call.device = (uint8_t)queue->device;
        call.queue = (uint16_t)queue->number;
        call.awaited = last_command(queue, awaited);
    }
    call_spool_and_unlock(call);
}

void flush_record(struct traced_call call, enum call_kind kind, cl_command_queue queue)
{
    record(call, kind, queue, (struct awaited){0});
}

OFTEN static cl_int call_and_record(cl_int (*driver)(cl_command_queue), enum function function,
                                    enum call_kind kind, cl_command_queue queue)
{
    const int64_t begin_ns = clock_now_ns();
    const cl_int status = driver(queue);
    flush_record(call_ended(function, begin_ns), kind, queue);
    return status;
}

cl_int traced_clFlush(cl_command_queue queue)
{
    return call_and_record(below.clFlush, FUNCTION_clFlush, CALL_FLUSH, queue);
}

cl_int traced_clFinish(cl_command_queue queue)
{
    const cl_int status = call_and_record(below.clFinish, FUNCTION_clFinish, CALL_FINISH, queue);
    pending_collect(queue, COLLECT_THOROUGHLY);
    return status;
}

OFTEN cl_int traced_clWaitForEvents(cl_uint count, const cl_event *events)
{
    const int64_t begin_ns = clock_now_ns();
    const cl_int status = below.clWaitForEvents(count, events);
    struct traced_call call = call_ended(FUNCTION_clWaitForEvents, begin_ns);
    const bool has_waited =
        status == CL_SUCCESS || status == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;

    cl_command_queue previous = NULL;
    for (cl_uint i = 0; has_waited && i < count; i++) {
        cl_command_queue queue = queue_of_event(events[i]);
        if (!queue || queue == previous)
            continue;

        if (previous)
            record(call, CALL_IMPLIED_FLUSH, queue, (struct awaited){0});
        else
            record(call, CALL_WAIT_FOR_EVENTS, queue, (struct awaited){count, events});
        pending_collect(queue, COLLECT_THOROUGHLY);
        previous = queue;
        call.count = 0;
    }

    if (!previous)
        call_record(call);
    return status;
}

static void record_about_event(struct traced_call call, cl_event event)
{
    layer_lock();
    const struct event_origin origin = event_origin(event);
    if (origin.queue) {
        call.device = (uint8_t)origin.queue->device;
        call.queue = (uint16_t)origin.queue->number;
        call.awaited = origin.command;
    }
    call_spool_and_unlock(call);
}

void poll_record(struct traced_call call, cl_event event, cl_int state)
{
    if (state > CL_COMPLETE) {
        call.kind = CALL_UNFINISHED_POLL;
        record_about_event(call, event);
        return;
    }

    cl_command_queue queue = queue_of_event(event);
    record(call, CALL_POLL, queue, (struct awaited){1, &event});
    pending_collect(queue, COLLECT_QUICKLY);
}

cl_int traced_clSetUserEventStatus(cl_event event, cl_int state)
{
    const int64_t begin_ns = clock_now_ns();
    const cl_int status = below.clSetUserEventStatus(event, state);
    struct traced_call call = call_ended(FUNCTION_clSetUserEventStatus, begin_ns);

    if (status == CL_SUCCESS)
        call.kind = CALL_SET_USER_EVENT;
    call_record(call);
    return status;
}

struct callback {
    event_callback *function;
    void *data;
    uint32_t command;
};

/* The record comes first, since the program's callback may let the program end. */
static void CL_CALLBACK run_callback(cl_event event, cl_int state, void *data)
{
    const int64_t begin_ns = clock_now_ns();
    const struct callback callback = *(struct callback *)data;
    const struct spool_callback record = {begin_ns, callback.command};
    free(data);

    layer_lock();
    (void)spool_add(SPOOL_CALLBACK, &record, sizeof record); /* A failure is in the head. */
    layer_unlock();
    callback.function(event, state, callback.data);
}

cl_int traced_clSetEventCallback(cl_event event, cl_int state, event_callback *function, void *data)
{
    layer_lock();
    const uint32_t command = event_origin(event).command;
    layer_unlock();

    const bool is_watched = function && state == CL_COMPLETE && command > 0 && spool_has_room();
    struct callback *callback = is_watched ? malloc(sizeof *callback) : NULL;
    if (callback)
        *callback = (struct callback){function, data, command};

    const int64_t begin_ns = clock_now_ns();
    const cl_int status = callback ? below.clSetEventCallback(event, state, run_callback, callback)
                                   : below.clSetEventCallback(event, state, function, data);
    struct traced_call call = call_ended(FUNCTION_clSetEventCallback, begin_ns);

    if (status != CL_SUCCESS)
        free(callback);
    else if (state == CL_COMPLETE)
        call.kind = CALL_SET_CALLBACK;
    record_about_event(call, event);
    return status;
}

/* It may get the handle of a command's event that has been released. */
cl_event traced_clCreateUserEvent(cl_context context, cl_int *status)
{
    const int64_t begin_ns = clock_now_ns();
    cl_event event = below.clCreateUserEvent(context, status);
    const struct traced_call call = call_ended(FUNCTION_clCreateUserEvent, begin_ns);

    layer_lock();
    object_was_made(event, HELD_EVENT);
    event_remember(event, (struct event_origin){0});
    call_spool_and_unlock(call);
    return event;
}
