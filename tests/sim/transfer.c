/* The commands that are not kernels: transfers, mappings and markers. */
#include "answer.h"
#include "command.h"
#include "faults.h"

#include <string.h>

static bool is_lost(const struct work *work, cl_device_id device)
{
    static const cl_command_type types[] = {[LOSES_WRITE] = CL_COMMAND_WRITE_BUFFER,
                                            [LOSES_READ] = CL_COMMAND_READ_BUFFER,
                                            [LOSES_COPY] = CL_COMMAND_COPY_BUFFER,
                                            [LOSES_FILL] = CL_COMMAND_FILL_BUFFER};
    return work->type == types[device->config->loses];
}

static int64_t duration_ns(cl_device_id device, size_t size, bool is_pageable)
{
    const struct device_config *config = device->config;
    const double byte_ns = config->per_byte + (is_pageable ? config->per_pageable_byte : 0);
    return config->transfer + (int64_t)(byte_ns * (double)size);
}

static int64_t run_copy(const struct work *work, cl_device_id device, int64_t start_ns)
{
    (void)start_ns;
    if (work->copy.size > 0 && !is_lost(work, device))
        memmove(work->copy.target, work->copy.source, work->copy.size);

    const bool is_pinned =
        work->copy.target == device->pinned || work->copy.source == device->pinned;
    return duration_ns(device, work->copy.size, work->type != CL_COMMAND_COPY_BUFFER && !is_pinned);
}

static int64_t run_async_copy(const struct work *work, cl_device_id device, int64_t start_ns)
{
    return run_copy(work, device, start_ns) + device->config->slow_async;
}

static int64_t run_fill(const struct work *work, cl_device_id device, int64_t start_ns)
{
    (void)start_ns;
    const size_t size = is_lost(work, device) ? 0 : work->fill.size;
    for (size_t done = 0; done < size; done += work->fill.pattern_size)
        memcpy(work->fill.target + done, work->fill.pattern, work->fill.pattern_size);
    return device->config->transfer + device->config->slow_fill;
}

static int64_t run_marker(const struct work *work, cl_device_id device, int64_t start_ns)
{
    (void)work;
    (void)device;
    (void)start_ns;
    return 0;
}

static bool has_range(cl_mem buffer, size_t offset, size_t size)
{
    return buffer && offset <= buffer->size && size <= buffer->size - offset;
}

cl_int sim_clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                               size_t size, void *target, cl_uint awaited_count,
                               const cl_event *awaited, cl_event *event)
{
    if (CALL_FAILS(queue->object.device))
        return CL_OUT_OF_RESOURCES;
    if (!target || !has_range(buffer, offset, size))
        return CL_INVALID_VALUE;
    const struct request request = {THIS_CALL, queue, blocks, awaited_count, awaited, event};
    const struct work work = {.type = CL_COMMAND_READ_BUFFER,
                              .run = blocks ? run_copy : run_async_copy,
                              .buffers = {buffer},
                              .copy = {target, buffer->bytes + offset, size}};
    return command_enqueue(&request, &work);
}

cl_int sim_clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks,
                                size_t offset, size_t size, const void *source,
                                cl_uint awaited_count, const cl_event *awaited, cl_event *event)
{
    if (CALL_FAILS(queue->object.device))
        return CL_OUT_OF_RESOURCES;
    if (!source || !has_range(buffer, offset, size))
        return CL_INVALID_VALUE;
    const struct request request = {THIS_CALL, queue, blocks, awaited_count, awaited, event};
    const struct work work = {.type = CL_COMMAND_WRITE_BUFFER,
                              .run = blocks ? run_copy : run_async_copy,
                              .buffers = {buffer},
                              .copy = {buffer->bytes + offset, source, size}};
    return command_enqueue(&request, &work);
}

cl_int sim_clEnqueueCopyBuffer(cl_command_queue queue, cl_mem source, cl_mem target,
                               size_t source_offset, size_t target_offset, size_t size,
                               cl_uint awaited_count, const cl_event *awaited, cl_event *event)
{
    if (CALL_FAILS(queue->object.device))
        return CL_OUT_OF_RESOURCES;
    if (!has_range(source, source_offset, size) || !has_range(target, target_offset, size))
        return CL_INVALID_VALUE;
    const struct request request = {THIS_CALL, queue, CL_FALSE, awaited_count, awaited, event};
    const struct work work = {
        .type = CL_COMMAND_COPY_BUFFER,
        .run = run_copy,
        .buffers = {source, target},
        .copy = {target->bytes + target_offset, source->bytes + source_offset, size}};
    return command_enqueue(&request, &work);
}

cl_int sim_clEnqueueFillBuffer(cl_command_queue queue, cl_mem buffer, const void *pattern,
                               size_t pattern_size, size_t offset, size_t size,
                               cl_uint awaited_count, const cl_event *awaited, cl_event *event)
{
    if (CALL_FAILS(queue->object.device))
        return CL_OUT_OF_RESOURCES;
    if (!pattern || pattern_size == 0 || pattern_size > MAX_PATTERN_SIZE ||
        size % pattern_size != 0 || !has_range(buffer, offset, size))
        return CL_INVALID_VALUE;
    const struct request request = {THIS_CALL, queue, CL_FALSE, awaited_count, awaited, event};
    struct work work = {.type = CL_COMMAND_FILL_BUFFER,
                        .run = run_fill,
                        .buffers = {buffer},
                        .fill = {buffer->bytes + offset, size, pattern_size, {0}}};
    memcpy(work.fill.pattern, pattern, pattern_size);
    return command_enqueue(&request, &work);
}

/* A mapping is the buffer's own memory: it takes a transfer's time and copies nothing. */
void *sim_clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks,
                             cl_map_flags flags, size_t offset, size_t size, cl_uint awaited_count,
                             const cl_event *awaited, cl_event *event, cl_int *status)
{
    (void)flags;
    if (CALL_FAILS(queue->object.device))
        return not_created(CL_OUT_OF_RESOURCES, status);
    if (!has_range(buffer, offset, size))
        return not_created(CL_INVALID_VALUE, status);
    const struct request request = {THIS_CALL, queue, blocks, awaited_count, awaited, event};
    const struct work work = {.type = CL_COMMAND_MAP_BUFFER, .run = run_copy, .buffers = {buffer}};
    if (buffer->flags & CL_MEM_ALLOC_HOST_PTR)
        queue->object.device->pinned = buffer->bytes + offset;
    const cl_int error = command_enqueue(&request, &work);
    return error ? not_created(error, status) : created(buffer->bytes + offset, status);
}

cl_int sim_clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem buffer, void *mapping,
                                   cl_uint awaited_count, const cl_event *awaited, cl_event *event)
{
    if (CALL_FAILS(queue->object.device))
        return CL_OUT_OF_RESOURCES;
    if (!buffer || !mapping)
        return CL_INVALID_VALUE;
    const struct request request = {THIS_CALL, queue, CL_FALSE, awaited_count, awaited, event};
    const struct work work = {
        .type = CL_COMMAND_UNMAP_MEM_OBJECT, .run = run_copy, .buffers = {buffer}};
    return command_enqueue(&request, &work);
}

static const struct work marker = {.type = CL_COMMAND_MARKER, .run = run_marker};

cl_int sim_clEnqueueMarker(cl_command_queue queue, cl_event *event)
{
    if (CALL_FAILS(queue->object.device))
        return CL_OUT_OF_RESOURCES;
    const struct request request = {THIS_CALL, queue, CL_FALSE, 0, NULL, event};
    return event ? command_enqueue(&request, &marker) : CL_INVALID_VALUE;
}

cl_int sim_clEnqueueMarkerWithWaitList(cl_command_queue queue, cl_uint awaited_count,
                                       const cl_event *awaited, cl_event *event)
{
    if (CALL_FAILS(queue->object.device))
        return CL_OUT_OF_RESOURCES;
    const struct request request = {THIS_CALL, queue, CL_FALSE, awaited_count, awaited, event};
    return command_enqueue(&request, &marker);
}

/* Only in an in-order queue, where it does what a marker does. */
cl_int sim_clEnqueueBarrierWithWaitList(cl_command_queue queue, cl_uint awaited_count,
                                        const cl_event *awaited, cl_event *event)
{
    if (queue->properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
        return CL_INVALID_OPERATION;
    return sim_clEnqueueMarkerWithWaitList(queue, awaited_count, awaited, event);
}
