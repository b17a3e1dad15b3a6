/* Records flushes and waits, and collects what a wait has completed. */
#include "base/os/clock.h"
#include "trace/recorder/pending.h"
#include "trace/recorder/spool.h"

static void record(enum call_kind kind, cl_command_queue handle, int64_t begin_ns, int64_t end_ns)
{
    layer_lock();
    const struct queue *queue = queue_find(handle);
    if (queue && queue->has_device)
        spool_add_call((struct spool_call){begin_ns, end_ns, kind, queue->device, queue->number});
    layer_unlock();
}

static cl_int call_and_record(cl_int (*function)(cl_command_queue), enum call_kind kind,
                              cl_command_queue queue)
{
    const int64_t begin_ns = clock_now_ns();
    const cl_int status = function(queue);
    const int64_t end_ns = clock_now_ns();
    record(kind, queue, begin_ns, end_ns);
    return status;
}

cl_int traced_clFlush(cl_command_queue queue)
{
    return call_and_record(below.clFlush, CALL_FLUSH, queue);
}

cl_int traced_clFinish(cl_command_queue queue)
{
    const cl_int status = call_and_record(below.clFinish, CALL_FINISH, queue);
    pending_collect(queue, EFFORT_THOROUGH);
    return status;
}

cl_int traced_clWaitForEvents(cl_uint count, const cl_event *events)
{
    const int64_t begin_ns = clock_now_ns();
    const cl_int status = below.clWaitForEvents(count, events);
    const int64_t end_ns = clock_now_ns();
    if (status != CL_SUCCESS && status != CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
        return status;

    cl_command_queue previous = NULL;
    for (cl_uint i = 0; i < count; i++) {
        cl_command_queue queue = queue_of_event(events[i]);
        if (!queue || queue == previous)
            continue;

        record(previous ? CALL_IMPLIED_FLUSH : CALL_WAIT_FOR_EVENTS, queue, begin_ns, end_ns);
        pending_collect(queue, EFFORT_THOROUGH);
        previous = queue;
    }
    return status;
}

cl_int traced_clSetUserEventStatus(cl_event event, cl_int state)
{
    const int64_t begin_ns = clock_now_ns();
    const cl_int status = below.clSetUserEventStatus(event, state);
    const int64_t end_ns = clock_now_ns();
    layer_lock();
    if (status == CL_SUCCESS)
        spool_add_call((struct spool_call){begin_ns, end_ns, CALL_SET_USER_EVENT});
    layer_unlock();
    return status;
}

/* A held event would keep its queue and context alive, so these collect first. */
cl_int traced_clReleaseCommandQueue(cl_command_queue queue)
{
    pending_collect(queue, EFFORT_QUICK);
    const cl_int status = call_and_record(below.clReleaseCommandQueue, CALL_IMPLIED_FLUSH, queue);
    pending_collect(queue, EFFORT_QUICK);
    return status;
}

cl_int traced_clReleaseContext(cl_context context)
{
    pending_collect_all(EFFORT_QUICK);
    return below.clReleaseContext(context);
}
