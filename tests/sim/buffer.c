/* Buffers, which are host memory. */
#include "answer.h"
#include "faults.h"
#include "host_memory.h"
#include "host_time.h"

#include <stdlib.h>
#include <string.h>

static unsigned char *provide_storage(cl_mem_flags flags, size_t size, void *host_memory)
{
    if (flags & CL_MEM_USE_HOST_PTR)
        return host_memory;
    unsigned char *bytes = calloc(1, size);
    if (bytes && host_memory)
        memcpy(bytes, host_memory, size);
    return bytes;
}

cl_mem sim_clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host_memory,
                          cl_int *status)
{
    if (CALL_FAILS(context->object.device))
        return not_created(CL_OUT_OF_RESOURCES, status);
    if (size == 0)
        return not_created(CL_INVALID_BUFFER_SIZE, status);
    if (!host_memory != !(flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)))
        return not_created(CL_INVALID_HOST_PTR, status);

    cl_device_id device = context->object.device;
    const int64_t most = device->config->max_live_buffers;
    if (most > 0 && device->live_buffer_count >= most)
        return not_created(CL_MEM_OBJECT_ALLOCATION_FAILURE, status);

    cl_mem buffer = calloc(1, sizeof *buffer);
    if (!buffer)
        return not_created(CL_OUT_OF_HOST_MEMORY, status);
    buffer->bytes = provide_storage(flags, size, host_memory);
    if (!buffer->bytes) {
        free(buffer);
        return not_created(CL_MEM_OBJECT_ALLOCATION_FAILURE, status);
    }
    object_init(&buffer->object, context->object.device);
    object_retain(&context->object);
    buffer->context = context;
    buffer->flags = flags;
    buffer->size = size;
    buffer->visibility = buffer_visibility(device->config, flags);
    device->live_buffer_count++;
    host_spend(device->config->create_buffer);
    return created(buffer, status);
}

void buffer_release(cl_mem buffer)
{
    if (!object_drop(&buffer->object))
        return;
    buffer->object.device->live_buffer_count--;
    if (!(buffer->flags & CL_MEM_USE_HOST_PTR))
        free(buffer->bytes);
    context_release(buffer->context);
    free(buffer);
}

cl_int sim_clRetainMemObject(cl_mem buffer)
{
    if (CALL_FAILS(buffer->object.device))
        return CL_OUT_OF_RESOURCES;
    object_retain(&buffer->object);
    return CL_SUCCESS;
}

cl_int sim_clReleaseMemObject(cl_mem buffer)
{
    if (CALL_FAILS(buffer->object.device))
        return CL_OUT_OF_RESOURCES;
    buffer_release(buffer);
    return CL_SUCCESS;
}

cl_int sim_clGetMemObjectInfo(cl_mem buffer, cl_mem_info name, size_t capacity, void *value,
                              size_t *size)
{
    if (CALL_FAILS(buffer->object.device))
        return CL_OUT_OF_RESOURCES;
    const struct query query = {capacity, value, size};
    switch (name) {
    case CL_MEM_TYPE:
        return answer_uint(query, CL_MEM_OBJECT_BUFFER);
    case CL_MEM_FLAGS:
        return answer_ulong(query, buffer->flags);
    case CL_MEM_SIZE:
        return answer_size(query, buffer->size);
    case CL_MEM_HOST_PTR:
        return answer_pointer(query, buffer->flags & CL_MEM_USE_HOST_PTR ? buffer->bytes : NULL);
    case CL_MEM_REFERENCE_COUNT:
        return answer_uint(query, buffer->object.references);
    case CL_MEM_CONTEXT:
        return answer_pointer(query, buffer->context);
    default:
        return CL_INVALID_VALUE;
    }
}
