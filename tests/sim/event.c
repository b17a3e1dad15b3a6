/* Events, as the host holds them. */
#include "answer.h"
#include "callbacks.h"
#include "command.h"
#include "driver.h"
#include "faults.h"
#include "host_time.h"
#include "timeline.h"

#include <stdlib.h>

/* Without a cost, a loop that polls would never see virtual time pass. */
static const int64_t virtual_poll_ns = 250;

void event_release(cl_event event)
{
    if (!object_drop(&event->object))
        return;
    queue_release(event->queue);
    free(event);
}

cl_int sim_clRetainEvent(cl_event event)
{
    if (CALL_FAILS(event->object.device))
        return CL_OUT_OF_RESOURCES;
    object_retain(&event->object);
    driver_lock();
    if (event->host_references++ == 0)
        event->object.device->live_event_count++;
    driver_unlock();
    return CL_SUCCESS;
}

cl_int sim_clReleaseEvent(cl_event event)
{
    if (CALL_FAILS(event->object.device))
        return CL_OUT_OF_RESOURCES;
    driver_lock();
    if (event->host_references == 0)
        die("an event was released once too often");
    if (--event->host_references == 0)
        event->object.device->live_event_count--;
    driver_unlock();
    event_release(event);
    return CL_SUCCESS;
}

cl_int sim_clWaitForEvents(cl_uint count, const cl_event *events)
{
    if (count == 0 || !events)
        return CL_INVALID_VALUE;
    for (cl_uint i = 0; i < count; i++) {
        if (!events[i])
            return CL_INVALID_EVENT;
    }
    if (CALL_FAILS(events[0]->object.device))
        return CL_OUT_OF_RESOURCES;
    for (cl_uint i = 0; i < count; i++)
        commands_flush(events[i]->queue);
    if (wait_returns_early(events[0]->object.device, EARLY_EVENT))
        return CL_SUCCESS;
    for (cl_uint i = 0; i < count; i++)
        command_await(events[i], THIS_CALL);
    callbacks_deliver();
    return CL_SUCCESS;
}

static cl_int poll_status(cl_event event)
{
    if (host_time_is_virtual())
        host_spend(virtual_poll_ns);
    driver_lock();
    const cl_int status = status_at(event, host_now_ns());
    driver_unlock();
    callbacks_deliver();
    return status;
}

cl_int sim_clGetEventInfo(cl_event event, cl_event_info name, size_t capacity, void *value,
                          size_t *size)
{
    if (CALL_FAILS(event->object.device))
        return CL_OUT_OF_RESOURCES;
    const struct query query = {capacity, value, size};
    switch (name) {
    case CL_EVENT_COMMAND_EXECUTION_STATUS:
        return answer_int(query, poll_status(event));
    case CL_EVENT_COMMAND_QUEUE:
        return answer_pointer(query, event->queue);
    case CL_EVENT_CONTEXT:
        return answer_pointer(query, event->queue->context);
    case CL_EVENT_COMMAND_TYPE:
        return answer_uint(query, event->work.type);
    case CL_EVENT_REFERENCE_COUNT:
        return answer_uint(query, event->object.references);
    default:
        return CL_INVALID_VALUE;
    }
}
