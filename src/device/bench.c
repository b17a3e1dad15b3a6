/* Makes a bench's context, queues and buffers, keeps its events, and releases them all again. */
#include "device/bench.h"

#include <string.h>

#include "base/os/clock.h"
#include "base/os/process.h"
#include "base/string.h"

enum {
    PULSE_INTERVAL_NS = 100000000,
    QUEUE_PRIORITY_KEY = 0x1096,
    QUEUE_THROTTLE_KEY = 0x1097,
    THROTTLE_LOW = 4
};

bool bench_repeat_step(struct bench *bench)
{
    if (bench->observer && !bench->observer(bench->observer_data, bench->step))
        return FAIL(bench->error, ERROR_CANCELLED, "cancelled");
    bench->next_pulse_ns = clock_now_ns() + PULSE_INTERVAL_NS;
    return true;
}

bool bench_step(struct bench *bench, const char *format, ...)
{
    char detail[128];
    va_list arguments;
    va_start(arguments, format);
    string_vformat(detail, sizeof detail, format, arguments);
    va_end(arguments);

    string_format(bench->step, sizeof bench->step, "%s: %s", bench->task, detail);
    return bench_repeat_step(bench);
}

static MUST_CHECK bool check_created(struct bench *bench, const void *handle, const char *call,
                                     cl_int status)
{
    TRY(opencl_check(bench->error, call, status));
    if (!handle)
        return FAIL(bench->error, ERROR_DRIVER, "%s returned nothing", call);
    return true;
}

bool bench_platform(struct bench *bench, cl_platform_id *platform)
{
    return CL_CALL(bench->error, clGetDeviceInfo, bench->device, CL_DEVICE_PLATFORM,
                   sizeof(cl_platform_id), platform, NULL);
}

any_function bench_opencl_2_function(const struct bench *bench, const char *name)
{
    if (string_starts_with(bench->job->device.identity.opencl_version, "OpenCL 1."))
        return NULL;
    return library_opencl_function(name);
}

bool bench_connect(struct bench *bench)
{
    cl_platform_id platform = NULL;
    TRY(bench_platform(bench, &platform));

    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                (cl_context_properties)platform, 0};
    const cl_device_id devices[] = {bench->device, bench->second_device};
    const cl_uint count = bench->second_device ? 2 : 1;

    cl_int status = CL_SUCCESS;
    cl_context context = clCreateContext(properties, count, devices, NULL, NULL, &status);
    TRY(check_created(bench, context, "clCreateContext", status));
    bench->context = context;
    return true;
}

static MUST_CHECK bool release_object(struct object object, struct error *error)
{
    if (object.kind == OBJECT_QUEUE)
        return CL_CALL(error, clReleaseCommandQueue, object.handle);
    if (object.kind == OBJECT_KERNEL)
        return CL_CALL(error, clReleaseKernel, object.handle);
    if (object.kind == OBJECT_BUFFER)
        return CL_CALL(error, clReleaseMemObject, object.handle);
    if (object.kind == OBJECT_EVENT)
        return CL_CALL(error, clReleaseEvent, object.handle);
    return object.release(object.handle, error);
}

bool bench_adopt(struct bench *bench, struct object object, const char *call, cl_int status)
{
    TRY(check_created(bench, object.handle, call, status));
    if (!LIST_RESERVE(bench->arena, &bench->objects, 1)) {
        TRY(release_object(object, bench->error));
        return FAIL_MEMORY(bench->error);
    }

    LIST_PUSH(bench->arena, &bench->objects, object);
    return true;
}

static MUST_CHECK bool create_hinted_queue(struct bench *bench, cl_command_queue_properties flags,
                                           cl_ulong hint, cl_ulong value, cl_command_queue *queue)
{
    typedef cl_command_queue(CL_API_CALL * creator)(cl_context, cl_device_id, const cl_ulong *,
                                                    cl_int *);
    const char *call = "clCreateCommandQueueWithProperties";
    const creator create = (creator)bench_opencl_2_function(bench, call);
    if (!create)
        return FAIL(bench->error, ERROR_UNSUPPORTED, "hints for a queue need OpenCL 2.0");

    const cl_ulong properties[] = {CL_QUEUE_PROPERTIES, flags, hint, value, 0};
    cl_int status = CL_SUCCESS;
    *queue = create(bench->context, bench->device, properties, &status);
    return bench_adopt(bench, (struct object){OBJECT_QUEUE, *queue}, call, status);
}

bool bench_queue(struct bench *bench, struct queue_kind kind, cl_command_queue *queue)
{
    const cl_command_queue_properties flags =
        (kind.profiling ? CL_QUEUE_PROFILING_ENABLE : 0) |
        (kind.out_of_order ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0);
    if (kind.priority != PRIORITY_DEFAULT)
        return create_hinted_queue(bench, flags, QUEUE_PRIORITY_KEY, kind.priority, queue);
    if (kind.is_throttled)
        return create_hinted_queue(bench, flags, QUEUE_THROTTLE_KEY, THROTTLE_LOW, queue);

    cl_device_id device = kind.is_on_second_device ? bench->second_device : bench->device;
    cl_int status = CL_SUCCESS;
    *queue = clCreateCommandQueue(bench->context, device, flags, &status);
    return bench_adopt(bench, (struct object){OBJECT_QUEUE, *queue}, "clCreateCommandQueue",
                       status);
}

bool bench_buffer(struct bench *bench, size_t bytes, void *content, cl_mem *buffer)
{
    const size_t most = bench->job->device.capabilities.max_buffer_bytes;
    if (bytes > most)
        return FAIL(bench->error, ERROR_UNSUPPORTED,
                    "a buffer of %zu bytes is more than the device's limit of %zu", bytes, most);

    cl_int status = CL_SUCCESS;
    *buffer =
        clCreateBuffer(bench->context, CL_MEM_READ_WRITE | (content ? CL_MEM_COPY_HOST_PTR : 0),
                       bytes, content, &status);
    return bench_adopt(bench, (struct object){OBJECT_BUFFER, *buffer}, "clCreateBuffer", status);
}

bool bench_release_since(struct bench *bench, size_t count, struct error *error)
{
    struct error later;
    bool clean = true;
    while (bench->objects.count > count)
        clean &=
            release_object(bench->objects.items[--bench->objects.count], clean ? error : &later);
    return clean;
}

/* The read waits for a marker, so that it comes last in an out-of-order queue too. */
bool queue_drain(struct bench *bench, cl_command_queue queue)
{
    const size_t objects_before = bench->objects.count;
    cl_uint word = 0;
    cl_mem buffer;
    cl_event marker;
    TRY(bench_buffer(bench, sizeof word, &word, &buffer));
    TRY(CL_CALL(bench->error, clEnqueueMarkerWithWaitList, queue, 0, NULL, &marker));

    const cl_int status =
        clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof word, &word, 1, &marker, NULL);
    TRY(CL_CALL(bench->error, clReleaseEvent, marker));
    TRY(opencl_check(bench->error, "clEnqueueReadBuffer", status));
    return bench_release_since(bench, objects_before, bench->error);
}

bool bench_tidy(struct bench *bench, struct error *error)
{
    struct error later;
    bool clean = true;

    /* After a failure a transfer may still be using host memory that is about to be freed. */
    FOR_EACH (const struct object, object, &bench->objects)
        if (object->kind == OBJECT_QUEUE)
            clean &= CL_CALL(clean ? error : &later, clFinish, object->handle);

    clean &= commands_release(bench, clean ? error : &later);
    return bench_release_since(bench, 0, clean ? error : &later) && clean;
}

bool bench_close(struct bench *bench, struct error *error)
{
    struct error later;
    bool clean = bench_tidy(bench, error);
    while (bench->programs.count > 0)
        clean &= CL_CALL(clean ? error : &later, clReleaseProgram,
                         bench->programs.items[--bench->programs.count].handle);
    if (bench->context)
        clean &= CL_CALL(clean ? error : &later, clReleaseContext, bench->context);
    bench->context = NULL;

    semaphore_destroy(bench->callback_semaphore);
    bench->callback_semaphore = NULL;
    return clean;
}

bool commands_prepare(struct bench *bench)
{
    if (!bench->commands)
        bench->commands = arena_alloc(bench->arena, MOST_COMMANDS, sizeof *bench->commands);
    if (!bench->commands)
        return FAIL_MEMORY(bench->error);

    /* Touched now, so that no page fault lands in a timed region. */
    memset(bench->commands, 0, MOST_COMMANDS * sizeof *bench->commands);
    return true;
}

void stamps_read(cl_event event, struct command_row *row)
{
    for (unsigned stamp = 0; stamp < STAMP_COUNT; stamp++)
        stamp_read(clGetEventProfilingInfo, event, stamp, row);
}

bool commands_mark_done(struct bench *bench, size_t count)
{
    const int64_t done_ns = clock_now_ns();
    for (size_t i = bench->command_count - count; i < bench->command_count; i++)
        bench->commands[i].row.host_done = done_ns;
    return bench_pulse(bench, done_ns);
}

bool commands_collect(struct bench *bench, size_t first, struct command_table *table)
{
    for (size_t i = first; table && i < bench->command_count; i++) {
        stamps_read(bench->commands[i].event, &bench->commands[i].row);
        LIST_PUSH(bench->arena, &table->rows, bench->commands[i].row);
    }

    TRY(arena_check(bench->arena, bench->error));
    return commands_release(bench, bench->error);
}

bool commands_release(struct bench *bench, struct error *error)
{
    bool clean = true;
    for (size_t i = 0; i < bench->command_count; i++) {
        if (bench->commands[i].event)
            clean &= CL_CALL(error, clReleaseEvent, bench->commands[i].event);
        bench->commands[i] = (struct command){0};
    }
    bench->command_count = 0;
    return clean;
}
