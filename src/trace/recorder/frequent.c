/* Records the calls that a loop makes by the dozen: retains, releases, queries and kernels'
 * arguments. */
#include "trace/recorder/recorder.h"

#include <string.h>

#include "base/os/clock.h"

/* These take a driver less time than reading the clock. So only one call in
 * TIMING_INTERVAL is timed, and stands for the others, unless one of the latest was slow. */
enum { TIMING_INTERVAL = 31, TIMED_AFTER_SLOW = 256 };

/* Threads may lose each other's changes, which only moves a sample. */
static struct timing {
    atomic_int untimed_left;
    atomic_int timed_left;
    atomic_int mean_ns;
} timings[FUNCTION_COUNT];

bool goes_untimed(enum function function)
{
    if (count_down(&timings[function].untimed_left) == 0)
        return false;

    const int mean_ns = timings[function].mean_ns;
    spool_count_brief(function, mean_ns);
    caller_add_brief(mean_ns, false);
    return true;
}

static void note_time(enum function function, int64_t time_ns)
{
    struct timing *timing = &timings[function];
    if (time_ns >= BRIEF_NS) {
        timing->timed_left = TIMED_AFTER_SLOW;
        return;
    }

    timing->mean_ns += ((int)time_ns - timing->mean_ns) / 4;
    if (count_down(&timing->timed_left) == 0)
        timing->untimed_left = TIMING_INTERVAL - 1;
}

SELDOM void take_timing(enum function function, enum call_kind kind, int64_t begin_ns)
{
    note_time(function, call_record_unless_brief(function, kind, begin_ns));
}

/* The driver may give the handle to another object as soon as it has it back. An event that the
 * recorder holds would keep its queue and context alive. */
SELDOM static void before_last_release(enum function function, void *handle)
{
    if (function == FUNCTION_clReleaseEvent) {
        object_is_gone(HELD_EVENT);
    } else if (function == FUNCTION_clReleaseMemObject) {
        object_is_gone(HELD_MEMORY);
    } else if (function == FUNCTION_clReleaseKernel) {
        object_is_gone(HELD_KERNEL);
        kernel_forget_name(handle);
    } else if (function == FUNCTION_clReleaseCommandQueue) {
        pending_collect(handle, COLLECT_QUICKLY);
    } else if (function == FUNCTION_clReleaseContext) {
        pending_collect_all(COLLECT_QUICKLY);
    }
}

SELDOM static void record_last_release(enum function function, void *handle, int64_t begin_ns)
{
    if (function == FUNCTION_clReleaseMemObject) {
        memory_record(call_ended(function, begin_ns), CALL_RELEASE_BUFFER, handle);
    } else if (function == FUNCTION_clReleaseCommandQueue) {
        flush_record(call_ended(function, begin_ns), CALL_IMPLIED_FLUSH, handle);
        pending_collect(handle, COLLECT_QUICKLY);
    } else {
        call_record_unless_brief(function, CALL_OTHER, begin_ns);
    }
}

/* The tables call a function's last parameter `last`. */
#define DEFINE_RETAIN(function, parameters, arguments, ...)               \
    OFTEN cl_int traced_##function parameters                             \
    {                                                                     \
        object_add_spare(last);                                           \
        PASS_ON(function, below.function arguments, CALL_REFERENCE, true) \
    }
RETAINING_CALLS(DEFINE_RETAIN)

#define DEFINE_RELEASE(function, parameters, arguments, ...)                  \
    OFTEN cl_int traced_##function parameters                                 \
    {                                                                         \
        if (object_take_spare(last))                                          \
            PASS_ON(function, below.function arguments, CALL_REFERENCE, true) \
        before_last_release(FUNCTION_##function, last);                       \
        const int64_t begin_ns = clock_now_ns();                              \
        const cl_int status = below.function(last);                           \
        record_last_release(FUNCTION_##function, last, begin_ns);             \
        return status;                                                        \
    }
RELEASING_CALLS(DEFINE_RELEASE)

/* A driver might stall in one of the rest now and then, so a full trace times them all. */
OFTEN cl_int traced_clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    const void *handle = NULL;
    if (value && size == sizeof handle)
        memcpy(&handle, value, sizeof handle);
    if (handle && object_is_memory(handle))
        kernel_note_buffer(kernel, index);

    PASS_ON(clSetKernelArg, below.clSetKernelArg(kernel, index, size, value), CALL_OTHER,
            bursts_are_on())
}

cl_int traced_clSetKernelArgSVMPointer(cl_kernel kernel, cl_uint index, const void *memory)
{
    kernel_note_buffer(kernel, index);
    PASS_ON(clSetKernelArgSVMPointer, below.clSetKernelArgSVMPointer(kernel, index, memory),
            CALL_OTHER, bursts_are_on())
}

#define DEFINE_OTHER(function, parameters, arguments, ...)                                \
    OFTEN cl_int traced_##function parameters PASS_ON(function, below.function arguments, \
                                                      CALL_OTHER, bursts_are_on())
OTHER_CALLS(DEFINE_OTHER)

/* Its record lets a workload ask another driver the same. A library may ask ten times for each
 * launch, so a light trace keeps the questions only while some are slow. */
cl_int traced_clGetDeviceInfo(cl_device_id device, cl_uint name, size_t room, void *value,
                              size_t *size)
{
    if (bursts_are_on() && timings[FUNCTION_clGetDeviceInfo].timed_left == 0)
        PASS_ON(clGetDeviceInfo, below.clGetDeviceInfo(device, name, room, value, size), CALL_OTHER,
                true)

    const int64_t begin_ns = clock_now_ns();
    const cl_int status = below.clGetDeviceInfo(device, name, room, value, size);
    struct traced_call call = call_ended(FUNCTION_clGetDeviceInfo, begin_ns);
    call.question = name;
    call_record(call);
    note_time(FUNCTION_clGetDeviceInfo, call.end_ns - begin_ns);
    return status;
}
