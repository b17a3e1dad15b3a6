/* Scenarios for a real driver: every kind of command, user events, and questions. */
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "program.h"

enum { SIDE = 4, BYTES = SIDE * SIDE * 4 };
#define NO_EVENTS 0, NULL, NULL

static const size_t origin[3] = {0};
static const size_t region[3] = {SIDE, SIDE, 1};

static void print_sum(const unsigned char *bytes)
{
    unsigned sum = 0;
    for (unsigned i = 0; i < BYTES; i++)
        sum = sum * 31 + bytes[i];
    printf("%u\n", sum);
}

static void use_buffers(cl_command_queue queue, cl_mem first, cl_mem second, unsigned char *host)
{
    const size_t shifted[3] = {1, 2, 0};
    const unsigned char pattern = 7;
    cl_int status = CL_SUCCESS;
    CHECK(clEnqueueWriteBuffer, queue, first, CL_TRUE, 0, BYTES, host, NO_EVENTS);
    CHECK(clEnqueueFillBuffer, queue, second, &pattern, 1, 0, BYTES, NO_EVENTS);
    CHECK(clEnqueueCopyBuffer, queue, first, second, 3, 5, 8, NO_EVENTS);
    CHECK(clEnqueueCopyBufferRect, queue, first, second, origin, shifted, region, 4, 0, 8, 0,
          NO_EVENTS);
    CHECK(clEnqueueWriteBufferRect, queue, first, CL_TRUE, shifted, origin, region, 8, 0, 4, 0,
          host, NO_EVENTS);
    CHECK(clEnqueueReadBufferRect, queue, first, CL_TRUE, origin, shifted, region, 4, 0, 8, 0, host,
          NO_EVENTS);
    print_sum(host);
    CHECK(clEnqueueMigrateMemObjects, queue, 1, &second, 0, NO_EVENTS);
    CHECK(clEnqueueBarrierWithWaitList, queue, NO_EVENTS);
    CHECK(clEnqueueReadBuffer, queue, second, CL_TRUE, 0, BYTES, host, NO_EVENTS);
    print_sum(host);
    void *mapped =
        clEnqueueMapBuffer(queue, first, CL_TRUE, CL_MAP_READ, 0, BYTES, NO_EVENTS, &status);
    check(status, "clEnqueueMapBuffer");
    print_sum(mapped);
    CHECK(clEnqueueUnmapMemObject, queue, first, mapped, NO_EVENTS);
}

static cl_mem new_image(void)
{
    const cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT8};
    const cl_image_desc description = {CL_MEM_OBJECT_IMAGE2D, SIDE, SIDE};
    cl_int status = CL_SUCCESS;
    cl_mem image = clCreateImage(the_context(), 0, &format, &description, NULL, &status);
    check(status, "clCreateImage");
    return image;
}

static void use_images(cl_command_queue queue, cl_mem buffer, unsigned char *host)
{
    const cl_uint colour[4] = {1, 2, 3, 4};
    cl_mem first = new_image();
    cl_mem second = new_image();
    size_t row_bytes = 0;
    CHECK(clEnqueueWriteImage, queue, first, CL_TRUE, origin, region, 0, 0, host, NO_EVENTS);
    CHECK(clEnqueueCopyImage, queue, first, second, origin, origin, region, NO_EVENTS);
    CHECK(clEnqueueCopyImageToBuffer, queue, second, buffer, origin, region, 0, NO_EVENTS);
    CHECK(clEnqueueFillImage, queue, first, colour, origin, region, NO_EVENTS);
    CHECK(clEnqueueCopyBufferToImage, queue, buffer, second, 0, origin, region, NO_EVENTS);
    CHECK(clEnqueueReadImage, queue, second, CL_TRUE, origin, region, 0, 0, host, NO_EVENTS);
    print_sum(host);
    void *mapped = clEnqueueMapImage(queue, first, CL_TRUE, CL_MAP_READ, origin, region, &row_bytes,
                                     NULL, NO_EVENTS, NULL);
    if (!mapped)
        die("clEnqueueMapImage failed");
    print_sum(mapped);
    CHECK(clEnqueueUnmapMemObject, queue, first, mapped, NO_EVENTS);
}

static void use_shared_memory(cl_command_queue queue, unsigned char *host)
{
    const unsigned char pattern = 9;
    void *memory = clSVMAlloc(the_context(), CL_MEM_READ_WRITE, BYTES, 0);
    if (!memory)
        die("clSVMAlloc failed");
    CHECK(clEnqueueSVMMemFill, queue, memory, &pattern, 1, BYTES, NO_EVENTS);
    CHECK(clEnqueueSVMMemcpy, queue, CL_FALSE, memory, host, 8, NO_EVENTS);
    CHECK(clEnqueueSVMMap, queue, CL_TRUE, CL_MAP_READ, memory, BYTES, NO_EVENTS);
    print_sum(memory);
    CHECK(clEnqueueSVMUnmap, queue, memory, NO_EVENTS);
}

void play_every_command(void)
{
    unsigned char host[BYTES];
    for (size_t i = 0; i < BYTES; i++)
        host[i] = (unsigned char)i;
    cl_command_queue queue = new_queue(0);
    cl_mem buffer = new_buffer(BYTES, NULL);
    use_buffers(queue, buffer, new_buffer(BYTES, NULL), host);
    use_images(queue, buffer, host);
    use_shared_memory(queue, host);
    CHECK(clEnqueueTask, queue, named_launch("step_on").kernel, NO_EVENTS);
    CHECK(clFinish, queue);
}

/* The launches wait behind a barrier until the host has worked for `work_ns`. */
void play_user_event(void)
{
    const struct launch launch = named_launch("step_on");
    cl_command_queue queue = new_queue(0);
    cl_int status = CL_SUCCESS;
    round_trip(queue, &launch, NULL);
    cl_event gate = clCreateUserEvent(the_context(), &status);
    check(status, "clCreateUserEvent");
    CHECK(clEnqueueBarrierWithWaitList, queue, 1, &gate, NULL);
    for (size_t i = 0; i < option("launches", 10); i++)
        enqueue(queue, &launch, NULL);
    sleep_ns((int64_t)option("work_ns", 0));
    if (option_is("gate", "stays_shut"))
        return;
    CHECK(clSetUserEventStatus, gate, CL_COMPLETE);
    CHECK(clFinish, queue);
}

static void ask_queue(cl_command_queue queue, cl_uint name, size_t room)
{
    cl_ulong answer[4] = {0};
    size_t size = 0;
    const cl_int status = clGetCommandQueueInfo(queue, name, room, answer, &size);
    printf("queue %x: %d", name, status);
    for (size_t i = 0; status == CL_SUCCESS && i * sizeof *answer < size; i++)
        printf(" %llx", (unsigned long long)answer[i]);
    printf("\n");
}

/* The user event holds the launch, so that the count of references is steady. */
static void ask_about(cl_command_queue queue, const struct launch *launch)
{
    ask_queue(queue, CL_QUEUE_PROPERTIES, sizeof(cl_ulong));
    ask_queue(queue, CL_QUEUE_PROPERTIES, 1);
    ask_queue(queue, CL_QUEUE_PROPERTIES_ARRAY, 4 * sizeof(cl_ulong));
    ask_queue(queue, CL_QUEUE_PROPERTIES_ARRAY, 1);
    ask_queue(queue, CL_QUEUE_REFERENCE_COUNT, sizeof(cl_uint));
    cl_event gate = clCreateUserEvent(the_context(), NULL);
    cl_event event = NULL;
    cl_uint references = 0;
    cl_ulong stamp = 0;
    CHECK(clEnqueueTask, queue, launch->kernel, 1, &gate, &event);
    CHECK(clGetEventInfo, event, CL_EVENT_REFERENCE_COUNT, sizeof references, &references, NULL);
    CHECK(clSetUserEventStatus, gate, CL_COMPLETE);
    CHECK(clFinish, queue);
    CHECK(clReleaseCommandQueue, queue);
    const cl_int status =
        clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof stamp, &stamp, NULL);
    printf("event: %u references, stamp %d %d\n", references, status, stamp != 0);
    CHECK(clReleaseEvent, event);
}

/* Prints what a program can find out about its queues and events, and about failing calls. */
void play_questions(void)
{
    static const cl_queue_properties lists[][3] = {
        {0},
        {CL_QUEUE_PROPERTIES, 0},
        {CL_QUEUE_PROPERTIES, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE},
        {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE},
        {0x7777, 1},
    };
    const struct launch launch = named_launch("step_on");
    ask_about(new_queue(0), &launch);
    ask_about(new_queue(CL_QUEUE_PROFILING_ENABLE), &launch);
    for (size_t i = 0; i <= LENGTH(lists); i++) {
        cl_int status = CL_SUCCESS;
        cl_command_queue queue = clCreateCommandQueueWithProperties(
            the_context(), the_device(), i < LENGTH(lists) ? lists[i] : NULL, &status);
        printf("created: %d\n", status);
        if (queue)
            ask_about(queue, &launch);
    }
    cl_event untouched = NULL;
    cl_command_queue queue = new_queue(0);
    printf("no buffer: %d\n",
           clEnqueueReadBuffer(queue, NULL, CL_TRUE, 0, 1, &untouched, 0, NULL, &untouched));
    printf("no queue: %d %d\n", clFinish(NULL),
           clEnqueueReadBuffer(NULL, NULL, CL_TRUE, 0, 1, &untouched, NO_EVENTS));
    printf("no events: %d %d\n", clWaitForEvents(0, NULL), untouched == NULL);
    printf("next descriptor: %d\n", open("/dev/null", O_RDONLY | O_CLOEXEC));
}
