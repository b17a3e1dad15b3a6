/* Turns profiling on, and answers the program's questions as if it were not. */
#include "trace/recorder/recorder.h"

#include <stdatomic.h>
#include <string.h>

#include "base/macros.h"
#include "base/os/clock.h"

static atomic_bool is_any_forced;

static cl_command_queue register_new(cl_command_queue queue, const struct forced_profiling *forced)
{
    if (queue) {
        if (forced->is_on)
            atomic_store(&is_any_forced, true);
        queue_register(queue, forced);
        pending_watch_exit();
        callers_time_clock();
    }
    return queue;
}

cl_command_queue traced_clCreateCommandQueue(cl_context context, cl_device_id device,
                                             cl_command_queue_properties properties, cl_int *status)
{
    const int64_t begin_ns = clock_now_ns();
    cl_command_queue queue = NULL;
    if (!(properties & CL_QUEUE_PROFILING_ENABLE))
        queue = below.clCreateCommandQueue(context, device, properties | CL_QUEUE_PROFILING_ENABLE,
                                           status);

    const struct forced_profiling forced = {.is_on = queue != NULL,
                                            .is_for_bursts = bursts_are_on()};
    if (!queue)
        queue = below.clCreateCommandQueue(context, device, properties, status);

    call_record_plain(FUNCTION_clCreateCommandQueue, begin_ns);
    return register_new(queue, &forced);
}

/* False where the queue profiles anyway, or is a device-side queue. */
static bool add_profiling(const cl_queue_properties *asked, struct forced_profiling *forced,
                          cl_queue_properties changed[MOST_QUEUE_PROPERTIES + 2])
{
    size_t length = 0;
    bool has_flags = false;
    for (; asked && asked[length] != 0; length += 2) {
        const bool is_flags = asked[length] == CL_QUEUE_PROPERTIES;
        if (length + 2 >= MOST_QUEUE_PROPERTIES ||
            (is_flags && (asked[length + 1] & (CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_ON_DEVICE))))
            return false;

        memcpy(&forced->list[length], &asked[length], 2 * sizeof *asked);
        changed[length] = asked[length];
        changed[length + 1] = asked[length + 1] | (is_flags ? CL_QUEUE_PROFILING_ENABLE : 0);
        has_flags |= is_flags;
    }

    if (!has_flags) {
        changed[length] = CL_QUEUE_PROPERTIES;
        changed[length + 1] = CL_QUEUE_PROFILING_ENABLE;
    }

    forced->has_list = true;
    forced->list_length = asked ? length + 1 : 0;
    return true;
}

cl_command_queue queue_create_profiled(queue_creator *create, cl_context context,
                                       cl_device_id device, const cl_queue_properties *properties,
                                       cl_int *status)
{
    struct forced_profiling forced = {.is_for_bursts = bursts_are_on()};
    cl_queue_properties changed[MOST_QUEUE_PROPERTIES + 2] = {0};
    const int64_t begin_ns = clock_now_ns();
    cl_command_queue queue = NULL;
    if (add_profiling(properties, &forced, changed))
        queue = create(context, device, changed, status);

    forced.is_on = queue != NULL;
    if (!queue)
        queue = create(context, device, properties, status);

    call_record_plain(FUNCTION_clCreateCommandQueueWithProperties, begin_ns);
    return register_new(queue, &forced);
}

cl_command_queue traced_clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
                                                           const cl_queue_properties *properties,
                                                           cl_int *status)
{
    return queue_create_profiled(below.clCreateCommandQueueWithProperties, context, device,
                                 properties, status);
}

/* Copies what the program asked for too, unless `forced` is NULL. */
static bool is_forced(cl_command_queue handle, struct forced_profiling *forced)
{
    layer_lock();
    const struct queue *queue = queue_find(handle);
    const bool is_on = queue && queue->forced.is_on;
    if (is_on && forced)
        *forced = queue->forced;
    layer_unlock();
    return is_on;
}

/* Drivers differ in what they keep of a property list. So a temporary queue is made from the
 * program's own list, and the driver's answer for that one is passed on. */
static cl_int answer_with_list(cl_command_queue queue, const struct forced_profiling *forced,
                               size_t room, void *value, size_t *size)
{
    cl_context context = NULL;
    cl_device_id device = NULL;
    size_t needed = 0;
    cl_int status = below.clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES_ARRAY, 0, NULL, &needed);
    if (status == CL_SUCCESS)
        status = below.clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context,
                                             NULL);
    if (status == CL_SUCCESS)
        status = below.clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device,
                                             NULL);
    if (status != CL_SUCCESS)
        return status;

    const cl_queue_properties *list = forced->list_length > 0 ? forced->list : NULL;
    cl_command_queue twin =
        below.clCreateCommandQueueWithProperties(context, device, list, &status);
    if (!twin)
        return status;

    status = below.clGetCommandQueueInfo(twin, CL_QUEUE_PROPERTIES_ARRAY, room, value, size);
    (void)below.clReleaseCommandQueue(twin); /* There is nobody to tell. */
    return status;
}

static cl_int answer_about_queue(cl_command_queue queue, cl_uint name, size_t room, void *value,
                                 size_t *size)
{
    struct forced_profiling forced;
    if (name == CL_QUEUE_PROPERTIES_ARRAY && is_forced(queue, &forced) && forced.has_list)
        return answer_with_list(queue, &forced, room, value, size);
    if (name == CL_QUEUE_REFERENCE_COUNT) /* An event that is held may hold its queue. */
        pending_collect_all(COLLECT_THOROUGHLY);

    const cl_int status = below.clGetCommandQueueInfo(queue, name, room, value, size);
    if (status == CL_SUCCESS && value && name == CL_QUEUE_PROPERTIES && is_forced(queue, NULL)) {
        cl_command_queue_properties properties = 0;
        memcpy(&properties, value, sizeof properties);
        properties &= ~(cl_command_queue_properties)CL_QUEUE_PROFILING_ENABLE;
        memcpy(value, &properties, sizeof properties);
    }
    return status;
}

cl_int traced_clGetCommandQueueInfo(cl_command_queue queue, cl_uint name, size_t room, void *value,
                                    size_t *size){
    PASS_ON(clGetCommandQueueInfo, answer_about_queue(queue, name, room, value, size), CALL_OTHER,
            bursts_are_on())}

cl_int traced_clGetEventInfo(cl_event event, cl_uint name, size_t room, void *value, size_t *size)
{
    const int64_t begin_ns = clock_now_ns();
    const cl_int status = below.clGetEventInfo(event, name, room, value, size);
    const bool has_answer = status == CL_SUCCESS && value;

    if (has_answer && name == CL_EVENT_COMMAND_EXECUTION_STATUS) {
        cl_int state = CL_QUEUED;
        memcpy(&state, value, sizeof state);
        poll_record(call_ended(FUNCTION_clGetEventInfo, begin_ns), event, state);
        return status;
    }

    call_record_unless_brief(FUNCTION_clGetEventInfo, CALL_OTHER, begin_ns);
    if (has_answer && name == CL_EVENT_REFERENCE_COUNT && pending_holds(event)) {
        cl_uint count = 0;
        memcpy(&count, value, sizeof count);
        count -= count > 1;
        memcpy(value, &count, sizeof count);
    }
    return status;
}

cl_int traced_clGetEventProfilingInfo(cl_event event, cl_uint name, size_t room, void *value,
                                      size_t *size)
{
    const bool is_hidden = atomic_load(&is_any_forced) && is_forced(queue_of_event(event), NULL);
    const int64_t begin_ns = clock_now_ns();
    cl_int status = CL_PROFILING_INFO_NOT_AVAILABLE;
    if (!is_hidden)
        status = below.clGetEventProfilingInfo(event, name, room, value, size);

    call_record_unless_brief(FUNCTION_clGetEventProfilingInfo, CALL_OTHER, begin_ns);
    return status;
}
