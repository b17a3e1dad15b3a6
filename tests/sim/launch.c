/* Kernel launches, and what each kind of kernel does. */
#include "command.h"
#include "delay.h"
#include "driver.h"
#include "faults.h"
#include "host_memory.h"
#include "kernel.h"

#include <string.h>

/* A real device would corrupt memory in silence. */
static void require_elements(cl_mem buffer, size_t count, size_t element_size)
{
    if (!buffer || buffer->size / element_size < count)
        die("a kernel reaches past the end of its buffer");
}

static int64_t run_empty(const struct work *work, cl_device_id device, int64_t start_ns)
{
    (void)start_ns;
    const double groups_ns = device->config->per_group * (double)work->launch.group_count;
    return device->config->start_to_end + (int64_t)(groups_ns + 0.5);
}

static int64_t run_copy(const struct work *work, cl_device_id device, int64_t start_ns)
{
    const size_t count = work->launch.item_count;
    require_elements(work->buffers[0], count, sizeof(cl_uint));
    require_elements(work->buffers[1], count, sizeof(cl_uint));
    memmove(work->buffers[1]->bytes, work->buffers[0]->bytes, count * sizeof(cl_uint));
    if (device->config->corrupt_copy)
        work->buffers[1]->bytes[count / 2 * sizeof(cl_uint)] ^= 1;
    return run_empty(work, device, start_ns);
}

static int64_t run_delay(const struct work *work, cl_device_id device, int64_t start_ns)
{
    struct delay_readings readings;
    const size_t slot = work->launch.call.slot;
    require_elements(work->buffers[0], slot + 1, sizeof readings);
    const int64_t duration_ns = delay_run(&work->launch.call, device, start_ns, &readings);
    memcpy(work->buffers[0]->bytes + slot * sizeof readings, &readings, sizeof readings);
    return duration_ns;
}

/* The flag gets the first value that the host would see, and keeps it. */
static int64_t run_arrive(const struct work *work, cl_device_id device, int64_t start_ns)
{
    const int64_t stay_ns = 300000;
    const struct kernel_call *call = &work->launch.call;
    const int64_t duration_ns = run_empty(work, device, start_ns) + (call->stays ? stay_ns : 0);

    cl_mem buffer = work->buffers[0];
    const enum visibility visibility = buffer ? buffer->visibility : pointer_visibility(call->flag);
    if (visibility == SEEN_NEVER)
        return duration_ns;

    const bool is_cached = visibility == SEEN_AT_END && !call->stores_uncached;
    const cl_uint value = is_cached && call->stays ? 2 : 1;
    memcpy(buffer ? (void *)buffer->bytes : call->flag, &value, sizeof value);
    device->seen_at_ns = start_ns + (is_cached ? duration_ns : 0) + device->config->way_back;
    return duration_ns;
}

struct shape {
    cl_uint dimensions;
    const size_t *global;
    const size_t *local; /* NULL leaves the choice to the driver. */
};

static cl_int count_items_and_groups(struct shape shape, size_t max_group_size, struct work *work)
{
    if (shape.dimensions < 1 || shape.dimensions > 3)
        return CL_INVALID_WORK_DIMENSION;
    size_t item_count = 1;
    size_t group_size = 1;
    for (cl_uint i = 0; i < shape.dimensions; i++) {
        if (!shape.global || shape.global[i] == 0)
            return CL_INVALID_GLOBAL_WORK_SIZE;
        const size_t local = shape.local ? shape.local[i] : 1;
        if (local == 0 || shape.global[i] % local != 0 || local > max_group_size / group_size)
            return CL_INVALID_WORK_GROUP_SIZE;
        item_count *= shape.global[i];
        group_size *= local;
    }
    work->launch.item_count = item_count;
    work->launch.group_count = 1 + (item_count - 1) / (shape.local ? group_size : max_group_size);
    return CL_SUCCESS;
}

static cl_int launch(const struct request *request, cl_kernel kernel, struct shape shape)
{
    static int64_t (*const runners[])(const struct work *, cl_device_id,
                                      int64_t) = {[BEHAVIOUR_EMPTY] = run_empty,
                                                  [BEHAVIOUR_COPY] = run_copy,
                                                  [BEHAVIOUR_DELAY] = run_delay,
                                                  [BEHAVIOUR_ARRIVE] = run_arrive};
    if (!kernel)
        return CL_INVALID_KERNEL;
    if (kernel->program->context != request->queue->context)
        return CL_INVALID_CONTEXT;
    if (!kernel_has_all_arguments(kernel))
        return CL_INVALID_KERNEL_ARGS;

    const struct device_config *config = kernel->object.device->config;
    struct work work = {
        .type = CL_COMMAND_NDRANGE_KERNEL,
        .run = runners[config->runs_nothing ? BEHAVIOUR_EMPTY : kernel->call.behaviour],
        .buffers = {kernel->buffers[0], kernel->buffers[1]},
        .launch.call = kernel->call,
    };
    const size_t max_group_size = (size_t)config->max_group_size;
    const cl_int status = count_items_and_groups(shape, max_group_size, &work);
    return status == CL_SUCCESS ? command_enqueue(request, &work) : status;
}

cl_int sim_clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                  const size_t *offset, const size_t *global, const size_t *local,
                                  cl_uint awaited_count, const cl_event *awaited, cl_event *event)
{
    (void)offset;
    if (CALL_FAILS(queue->object.device))
        return CL_OUT_OF_RESOURCES;
    const struct request request = {THIS_CALL, queue, CL_FALSE, awaited_count, awaited, event};
    return launch(&request, kernel, (struct shape){dimensions, global, local});
}

cl_int sim_clEnqueueTask(cl_command_queue queue, cl_kernel kernel, cl_uint awaited_count,
                         const cl_event *awaited, cl_event *event)
{
    static const size_t one = 1;
    if (CALL_FAILS(queue->object.device))
        return CL_OUT_OF_RESOURCES;
    const struct request request = {THIS_CALL, queue, CL_FALSE, awaited_count, awaited, event};
    return launch(&request, kernel, (struct shape){1, &one, &one});
}
