/* The one device and context, and the objects made in it. */
#include <stdio.h>
#include <string.h>

#include "bare.h"

enum { MOST_HANDLES = 64, NAME_SIZE = 1024, DEVICE_UUID_QUERY = 0x106A };

struct candidate {
    cl_uint platform_index;
    cl_uint device_index;
    cl_platform_id platform;
    cl_device_id device;
    char platform_name[NAME_SIZE];
    char name[NAME_SIZE];
};

static struct candidate chosen;
static cl_context context;

static bool has_wanted_uuid(cl_device_id device)
{
    const char *wanted = option_text("uuid", NULL);
    cl_uchar uuid[16];
    if (!wanted)
        return true;
    if (clGetDeviceInfo(device, DEVICE_UUID_QUERY, sizeof uuid, uuid, NULL) != CL_SUCCESS)
        return false;
    char digits[2 * sizeof uuid + 1] = "";
    for (size_t i = 0; i < 2 * sizeof uuid; i++)
        digits[i] = "0123456789abcdef"[(i % 2 ? uuid[i / 2] : uuid[i / 2] >> 4) & 15];
    return strcmp(digits, wanted) == 0;
}

static bool is_wanted(const struct candidate *candidate)
{
    return strstr(candidate->platform_name, option_text("platform", "")) &&
           strstr(candidate->name, option_text("device", "")) && has_wanted_uuid(candidate->device);
}

void find_device(void)
{
    cl_platform_id platforms[MOST_HANDLES];
    cl_uint platform_count = 0;
    CHECK(clGetPlatformIDs, MOST_HANDLES, platforms, &platform_count);
    for (cl_uint p = 0; p < platform_count && p < MOST_HANDLES; p++) {
        cl_device_id devices[MOST_HANDLES];
        cl_uint count = 0;
        if (clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, MOST_HANDLES, devices, &count) !=
            CL_SUCCESS)
            continue;
        for (cl_uint d = 0; d < count && d < MOST_HANDLES; d++) {
            chosen = (struct candidate){p, d, platforms[p], devices[d]};
            CHECK(clGetPlatformInfo, platforms[p], CL_PLATFORM_NAME, NAME_SIZE,
                  chosen.platform_name, NULL);
            CHECK(clGetDeviceInfo, devices[d], CL_DEVICE_NAME, NAME_SIZE, chosen.name, NULL);
            if (is_wanted(&chosen))
                return;
        }
    }
    die("no device matches platform=, device= and uuid=");
}

void print_position(void)
{
    printf("platform_index %u\ndevice_index %u\n", chosen.platform_index, chosen.device_index);
}

cl_device_id the_device(void)
{
    return chosen.device;
}

cl_context the_context(void)
{
    if (!context) {
        const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                    (cl_context_properties)chosen.platform, 0};
        cl_int status = CL_SUCCESS;
        context = clCreateContext(properties, 1, &chosen.device, NULL, NULL, &status);
        check(status, "clCreateContext");
    }
    return context;
}

cl_command_queue new_queue(cl_command_queue_properties properties)
{
    cl_int status = CL_SUCCESS;
    cl_command_queue queue =
        clCreateCommandQueue(the_context(), chosen.device, properties, &status);
    check(status, "clCreateCommandQueue");
    return queue;
}

cl_mem new_buffer(size_t bytes, void *content)
{
    const cl_mem_flags flags = CL_MEM_READ_WRITE | (content ? CL_MEM_COPY_HOST_PTR : 0);
    cl_int status = CL_SUCCESS;
    cl_mem buffer = clCreateBuffer(the_context(), flags, bytes, content, &status);
    check(status, "clCreateBuffer");
    return buffer;
}

cl_program build(const char *source, const char *options)
{
    cl_int status = CL_SUCCESS;
    cl_program program = clCreateProgramWithSource(the_context(), 1, &source, NULL, &status);
    check(status, "clCreateProgramWithSource");
    CHECK(clBuildProgram, program, 1, &chosen.device, options, NULL, NULL);
    return program;
}

struct launch new_launch(cl_program program, const char *name, size_t groups, size_t group_size)
{
    size_t largest = 0;
    CHECK(clGetDeviceInfo, chosen.device, CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof largest, &largest,
          NULL);
    group_size = at_most(group_size, largest);
    cl_int status = CL_SUCCESS;
    cl_kernel kernel = clCreateKernel(program, name, &status);
    check(status, "clCreateKernel");
    return (struct launch){kernel, groups * group_size, group_size};
}

struct launch new_empty_launch(size_t groups, size_t group_size)
{
    static cl_program program;
    if (!program)
        program = build("kernel void empty(void) {}", "");
    return new_launch(program, "empty", groups, group_size);
}

static int64_t stamp(cl_event event, cl_profiling_info which)
{
    cl_ulong value = 0;
    CHECK(clGetEventProfilingInfo, event, which, sizeof value, &value, NULL);
    return (int64_t)value;
}

struct stamps stamps_of(cl_event event)
{
    return (struct stamps){
        stamp(event, CL_PROFILING_COMMAND_QUEUED), stamp(event, CL_PROFILING_COMMAND_SUBMIT),
        stamp(event, CL_PROFILING_COMMAND_START), stamp(event, CL_PROFILING_COMMAND_END)};
}

void release_events(cl_event *events, size_t count)
{
    for (size_t i = 0; i < count; i++)
        CHECK(clReleaseEvent, events[i]);
}

void warm_up(cl_command_queue queue, const struct launch *launch, bool with_events)
{
    enum { LAUNCHES = 3 };
    cl_event events[LAUNCHES];
    for (size_t i = 0; i < LAUNCHES; i++)
        round_trip(queue, launch, with_events ? &events[i] : NULL);
    if (with_events)
        release_events(events, LAUNCHES);
}
