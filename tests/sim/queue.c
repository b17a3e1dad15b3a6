/* Command queues. */
#include "answer.h"
#include "callbacks.h"
#include "command.h"
#include "driver.h"
#include "faults.h"
#include "host_time.h"

#include <stdlib.h>

static cl_command_queue create_queue(cl_context context, cl_device_id device,
                                     cl_command_queue_properties properties, cl_int *status)
{
    if (!device || (device != context->object.device && device != context->second_device))
        return not_created(CL_INVALID_DEVICE, status);
    cl_command_queue_properties supported = CL_QUEUE_PROFILING_ENABLE;
    if (device->config->out_of_order)
        supported |= CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    if (properties & ~supported)
        return not_created(CL_INVALID_QUEUE_PROPERTIES, status);

    cl_command_queue queue = calloc(1, sizeof *queue);
    if (!queue)
        return not_created(CL_OUT_OF_HOST_MEMORY, status);
    object_init(&queue->object, device);
    object_retain(&context->object);
    queue->context = context;
    queue->properties = properties;
    host_spend(device->config->create_queue);
    return created(queue, status);
}

cl_command_queue sim_clCreateCommandQueue(cl_context context, cl_device_id device,
                                          cl_command_queue_properties properties, cl_int *status)
{
    if (CALL_FAILS(context->object.device))
        return not_created(CL_OUT_OF_RESOURCES, status);
    return create_queue(context, device, properties, status);
}

static bool is_accepted_priority(cl_device_id device, const cl_queue_properties *pair)
{
    return device->config->priority_hints && pair[0] == CL_QUEUE_PRIORITY_KHR &&
           (pair[1] == CL_QUEUE_PRIORITY_HIGH_KHR || pair[1] == CL_QUEUE_PRIORITY_MED_KHR ||
            pair[1] == CL_QUEUE_PRIORITY_LOW_KHR);
}

cl_command_queue sim_clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
                                                        const cl_queue_properties *pairs,
                                                        cl_int *status)
{
    if (CALL_FAILS(context->object.device))
        return not_created(CL_OUT_OF_RESOURCES, status);
    cl_command_queue_properties properties = 0;
    bool is_urgent = false;
    bool is_throttled = false;
    for (const cl_queue_properties *pair = pairs; pair && pair[0]; pair += 2) {
        if (pair[0] == CL_QUEUE_PROPERTIES)
            properties = pair[1];
        else if (pair[0] == CL_QUEUE_THROTTLE_KHR && context->object.device->config->throttle_hints)
            is_throttled = pair[1] == CL_QUEUE_THROTTLE_LOW_KHR;
        else if (is_accepted_priority(context->object.device, pair))
            is_urgent = pair[1] == CL_QUEUE_PRIORITY_HIGH_KHR;
        else
            return not_created(CL_INVALID_VALUE, status);
    }

    cl_command_queue queue = create_queue(context, device, properties, status);
    if (queue) {
        queue->is_urgent = is_urgent;
        queue->is_throttled = is_throttled;
    }
    return queue;
}

void queue_release(cl_command_queue queue)
{
    if (!object_drop(&queue->object))
        return;
    context_release(queue->context);
    free(queue);
}

cl_int sim_clRetainCommandQueue(cl_command_queue queue)
{
    if (CALL_FAILS(queue->object.device))
        return CL_OUT_OF_RESOURCES;
    object_retain(&queue->object);
    return CL_SUCCESS;
}

cl_int sim_clReleaseCommandQueue(cl_command_queue queue)
{
    if (CALL_FAILS(queue->object.device))
        return CL_OUT_OF_RESOURCES;
    commands_flush(queue);
    callbacks_deliver();
    queue_release(queue);
    return CL_SUCCESS;
}

cl_int sim_clGetCommandQueueInfo(cl_command_queue queue, cl_command_queue_info name,
                                 size_t capacity, void *value, size_t *size)
{
    if (CALL_FAILS(queue->object.device))
        return CL_OUT_OF_RESOURCES;
    const struct query query = {capacity, value, size};
    switch (name) {
    case CL_QUEUE_CONTEXT:
        return answer_pointer(query, queue->context);
    case CL_QUEUE_DEVICE:
        return answer_pointer(query, queue->object.device);
    case CL_QUEUE_REFERENCE_COUNT:
        return answer_uint(query, queue->object.references);
    case CL_QUEUE_PROPERTIES:
        return answer_ulong(query, queue->properties);
    default:
        return CL_INVALID_VALUE;
    }
}

cl_int sim_clSetCommandQueueProperty(cl_command_queue queue, cl_command_queue_properties properties,
                                     cl_bool enable, cl_command_queue_properties *old)
{
    driver_lock();
    if (old)
        *old = queue->properties;
    queue->properties = enable ? queue->properties | properties : queue->properties & ~properties;
    driver_unlock();
    return CL_SUCCESS;
}

cl_int sim_clFlush(cl_command_queue queue)
{
    if (CALL_FAILS(queue->object.device))
        return CL_OUT_OF_RESOURCES;
    commands_flush(queue);
    commands_await_write(queue->object.device);
    callbacks_deliver();
    return CL_SUCCESS;
}

cl_int sim_clFinish(cl_command_queue queue)
{
    if (CALL_FAILS(queue->object.device))
        return CL_OUT_OF_RESOURCES;
    commands_finish(queue, THIS_CALL);
    callbacks_deliver();
    return CL_SUCCESS;
}
