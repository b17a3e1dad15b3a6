/* Scenarios for the steady part, for objects that pile up, and for the commands of extensions. */
#include <stdio.h>
#include <string.h>

#include "program.h"

#define NO_EVENTS 0, NULL, NULL

/* It builds and tries many variants, and then settles on one kernel. */
void play_start_up(void)
{
    const struct launch settled = named_launch("settled");
    cl_command_queue queue = new_queue(0);

    for (size_t i = 0; i < option("variants", 30); i++) {
        const struct launch variant = named_launch("variant");
        round_trip(queue, &variant, NULL);
    }

    for (size_t i = 0; i < option("launches", 100); i++)
        round_trip(queue, &settled, NULL);
}

static void CL_CALLBACK note_callback(cl_event event, cl_int state, void *has_run)
{
    (void)event;
    (void)state;
    *(bool *)has_run = true;
}

static void await_as_asked(cl_command_queue queue, cl_event event)
{
    static bool has_run;
    cl_int state = CL_QUEUED;

    if (option_is("does", "callback")) {
        CHECK(clSetEventCallback, event, CL_COMPLETE, note_callback, &has_run);
        CHECK(clFlush, queue);
    } else if (option_is("does", "poll")) {
        for (size_t i = 0; i < 3000 && state != CL_COMPLETE; i++, sleep_ns(1000000))
            CHECK(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state,
                  NULL);
    } else if (option_is("does", "copy")) {
        CHECK(clWaitForEvents, 1, &event);
    }
    CHECK(clReleaseEvent, event);
}

/* A loop of launches, each after the call that `does` names, or with that way to wait. */
void play_habit(void)
{
    static cl_uint value;
    const struct launch launch = named_launch("step_on");
    cl_command_queue queue = new_queue(0);
    cl_mem buffer = new_buffer(1 << 20, NULL);
    cl_event event = NULL;
    round_trip(queue, &launch, NULL);

    for (size_t i = 0; i < option("launches", 100); i++) {
        if (option_is("does", "fill"))
            CHECK(clEnqueueFillBuffer, queue, buffer, &value, sizeof value, 0, sizeof value,
                  NO_EVENTS);
        if (option_is("does", "ask"))
            CHECK(clGetDeviceInfo, the_device(), CL_DEVICE_VENDOR_ID, sizeof value, &value, NULL);
        if (option_is("does", "copy")) {
            CHECK(clEnqueueReadBuffer, queue, buffer, CL_FALSE, 0, sizeof value, &value, 0, NULL,
                  &event);
            await_as_asked(queue, event);
        }
        for (size_t copies = 0; copies < option("retains", 0); copies++) {
            CHECK(clRetainCommandQueue, queue);
            CHECK(clReleaseCommandQueue, queue);
        }

        enqueue(queue, &launch, &event);
        await_as_asked(queue, event);
        if (option_is("does", "write"))
            CHECK(clEnqueueWriteBuffer, queue, buffer, CL_TRUE, 0, sizeof value, &value, NO_EVENTS);
        if (option_is("does", "renew")) {
            CHECK(clReleaseMemObject, buffer);
            buffer = new_buffer(1 << 20, NULL);
        }
    }

    if (!option_is("does", "poll"))
        CHECK(clFinish, queue);
}

void play_leak(void)
{
    const struct launch launch = named_launch("step_on");
    cl_command_queue queue = new_queue(0);

    for (size_t i = 0; i < option("launches", 100); i++) {
        cl_event event = NULL;
        round_trip(queue, &launch, &event);
        if (option("release", 0))
            CHECK(clReleaseEvent, event);
    }
}

/* Kernels that are released at once may all get one handle. */
void play_renaming(void)
{
    cl_program program = build("kernel void even(void) {} kernel void odd(void) {}", "");
    cl_command_queue queue = new_queue(0);

    for (size_t i = 0; i < option("launches", 100); i++) {
        const struct launch launch = new_launch(program, i % 2 ? "odd" : "even", 1, 1);
        round_trip(queue, &launch, NULL);
        CHECK(clReleaseKernel, launch.kernel);
    }
}

/* `function` points to a pointer to a function. */
static void look_up(const char *name, void *function)
{
    cl_platform_id platform = NULL;
    CHECK(clGetDeviceInfo, the_device(), CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform,
          NULL);

    const void *address = clGetExtensionFunctionAddressForPlatform(platform, name);
    if (!address)
        die("the driver has no %s", name);
    memcpy(function, &address, sizeof address);
}

/* The headers' own declarations change with the version of cl_khr_command_buffer. */
static void *record_launch(cl_command_queue queue, const struct launch *launch)
{
    void *(*create)(cl_uint, const cl_command_queue *, const void *, cl_int *) = NULL;
    cl_int (*add)(void *, cl_command_queue, const void *, cl_kernel, cl_uint, const size_t *,
                  const size_t *, const size_t *, cl_uint, const void *, void *, void *) = NULL;
    cl_int (*finalize)(void *) = NULL;
    look_up("clCreateCommandBufferKHR", &create);
    look_up("clCommandNDRangeKernelKHR", &add);
    look_up("clFinalizeCommandBufferKHR", &finalize);

    cl_int status = CL_SUCCESS;
    void *commands = create(1, &queue, NULL, &status);
    check(status, "clCreateCommandBufferKHR");
    CHECK(add, commands, NULL, NULL, launch->kernel, 1, NULL, &launch->items, &launch->group_size,
          0, NULL, NULL, NULL);
    CHECK(finalize, commands);
    return commands;
}

/* A long kernel in a command buffer, between two empty ones. */
void play_command_buffer(void)
{
    static const char source[] = "kernel void grind(global uint *sum) {\n"
                                 "    uint state = *sum;\n"
                                 "    for (uint i = 0; i < 8000000; i++)\n"
                                 "        state = (state ^ state >> 11) * 69069 + i;\n"
                                 "    *sum = state;\n"
                                 "}\n";
    cl_int (*replay)(cl_uint, cl_command_queue *, void *, cl_uint, const cl_event *, cl_event *) =
        NULL;
    look_up("clEnqueueCommandBufferKHR", &replay);

    cl_uint sum = 0;
    cl_mem buffer = new_buffer(sizeof sum, &sum);
    const struct launch grind = new_launch(build(source, ""), "grind", 1, 1);
    CHECK(clSetKernelArg, grind.kernel, 0, sizeof(cl_mem), &buffer);

    const struct launch empty = named_launch("step_on");
    cl_command_queue queue = new_queue(0);
    void *commands = record_launch(queue, &grind);

    for (size_t i = 0; i < option("launches", 12); i++) {
        enqueue(queue, &empty, NULL);
        CHECK(replay, 0, NULL, commands, NO_EVENTS);
        round_trip(queue, &empty, NULL);
    }

    CHECK(clEnqueueReadBuffer, queue, buffer, CL_TRUE, 0, sizeof sum, &sum, NO_EVENTS);
    printf("%u\n", sum);
}

/* Intel's unified shared memory. */
void play_usm(void)
{
    void *(*allocate_shared)(cl_context, cl_device_id, const void *, size_t, cl_uint, cl_int *) =
        NULL;
    cl_int (*fill)(cl_command_queue, void *, const void *, size_t, size_t, cl_uint,
                   const cl_event *, cl_event *) = NULL;
    cl_int (*copy)(cl_command_queue, cl_bool, void *, const void *, size_t, cl_uint,
                   const cl_event *, cl_event *) = NULL;
    look_up("clSharedMemAllocINTEL", &allocate_shared);
    look_up("clEnqueueMemFillINTEL", &fill);
    look_up("clEnqueueMemcpyINTEL", &copy);

    void (*unused)(void) = NULL;
    if (option_text("look_up", NULL))
        look_up(option_text("look_up", NULL), &unused);

    cl_uint values[16] = {0};
    cl_int status = CL_SUCCESS;
    cl_command_queue queue = new_queue(0);
    void *memory = allocate_shared(the_context(), the_device(), NULL, sizeof values, 0, &status);
    check(status, "clSharedMemAllocINTEL");

    for (cl_uint i = 0; i < option("launches", 20); i++) {
        CHECK(fill, queue, memory, &i, sizeof i, sizeof values, NO_EVENTS);
        CHECK(copy, queue, CL_TRUE, values, memory, sizeof values, NO_EVENTS);
    }
    printf("%u\n", values[LENGTH(values) - 1]);
}
