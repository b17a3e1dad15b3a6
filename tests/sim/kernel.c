/* Kernel objects and their arguments. */
#include "kernel.h"

#include "answer.h"
#include "driver.h"
#include "faults.h"
#include "host_memory.h"
#include "host_time.h"

#include <stdlib.h>
#include <string.h>

struct argument {
    size_t offset, size; /* Of its place in the kernel object. */
};

struct signature {
    cl_uint count;
    struct argument arguments[4];
};

#define ARGUMENT(field, type) offsetof(struct _cl_kernel, field), sizeof(type)

static const struct signature signatures[] = {
    [BEHAVIOUR_EMPTY] = {.count = 0},
    [BEHAVIOUR_COPY] = {2, {{ARGUMENT(buffers[0], cl_mem)}, {ARGUMENT(buffers[1], cl_mem)}}},
    [BEHAVIOUR_DELAY] = {4,
                         {{ARGUMENT(buffers[0], cl_mem)},
                          {ARGUMENT(call.slot, cl_uint)},
                          {ARGUMENT(call.ticks, cl_ulong)},
                          {ARGUMENT(call.max_spins, cl_ulong)}}},
    [BEHAVIOUR_ARRIVE] = {1, {{ARGUMENT(buffers[0], cl_mem)}}},
};

static enum behaviour behaviour_of(const char *name)
{
    if (strncmp(name, "copy", strlen("copy")) == 0)
        return BEHAVIOUR_COPY;
    if (strncmp(name, "arrive", strlen("arrive")) == 0)
        return BEHAVIOUR_ARRIVE;
    return strncmp(name, "delay", strlen("delay")) == 0 ? BEHAVIOUR_DELAY : BEHAVIOUR_EMPTY;
}

cl_kernel sim_clCreateKernel(cl_program program, const char *name, cl_int *status)
{
    if (CALL_FAILS(program->object.device))
        return not_created(CL_OUT_OF_RESOURCES, status);
    if (!name)
        return not_created(CL_INVALID_VALUE, status);
    driver_lock();
    const bool is_built = program->status == CL_BUILD_SUCCESS;
    const struct kernel_call call = {
        .behaviour = behaviour_of(name),
        .clock = program->clock,
        .stays = strcmp(name, "arrive_and_stay") == 0,
        .stores_uncached = is_built && strstr(program->options, UNCACHED_STORE_OPTION),
    };
    driver_unlock();
    if (!is_built)
        return not_created(CL_INVALID_PROGRAM_EXECUTABLE, status);

    const size_t name_size = strlen(name) + 1;
    cl_kernel kernel = calloc(1, sizeof *kernel + name_size);
    if (!kernel)
        return not_created(CL_OUT_OF_HOST_MEMORY, status);
    object_init(&kernel->object, program->object.device);
    object_retain(&program->object);
    kernel->program = program;
    kernel->call = call;
    kernel->call.kernel = kernel;
    memcpy(kernel->name, name, name_size);
    host_spend(kernel->object.device->config->create_kernel);
    return created(kernel, status);
}

static void kernel_release(cl_kernel kernel)
{
    if (!object_drop(&kernel->object))
        return;
    program_release(kernel->program);
    free(kernel);
}

cl_int sim_clRetainKernel(cl_kernel kernel)
{
    if (CALL_FAILS(kernel->object.device))
        return CL_OUT_OF_RESOURCES;
    object_retain(&kernel->object);
    return CL_SUCCESS;
}

cl_int sim_clReleaseKernel(cl_kernel kernel)
{
    if (CALL_FAILS(kernel->object.device))
        return CL_OUT_OF_RESOURCES;
    kernel_release(kernel);
    return CL_SUCCESS;
}

/* They are counted when they are first set, which must be in order. */
static cl_int take_any_argument(cl_kernel kernel, cl_uint index, size_t size)
{
    struct kernel_call *call = &kernel->call;
    if (index >= call->argument_count) {
        call->argument_count = index + 1;
        call->argument_bytes += size;
    }

    const int64_t most_bytes = kernel->object.device->config->max_argument_bytes;
    return (int64_t)call->argument_bytes > most_bytes ? CL_INVALID_ARG_SIZE : CL_SUCCESS;
}

cl_int sim_clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    if (CALL_FAILS(kernel->object.device))
        return CL_OUT_OF_RESOURCES;
    host_spend(kernel->object.device->config->set_argument);
    if (kernel->call.behaviour == BEHAVIOUR_EMPTY)
        return take_any_argument(kernel, index, size);
    const struct signature *signature = &signatures[kernel->call.behaviour];
    if (index >= signature->count && kernel->call.behaviour == BEHAVIOUR_DELAY)
        return take_any_argument(kernel, index - signature->count, size);
    if (index >= signature->count)
        return CL_INVALID_ARG_INDEX;
    if (size != signature->arguments[index].size)
        return CL_INVALID_ARG_SIZE;
    if (!value)
        return CL_INVALID_ARG_VALUE;
    memcpy((char *)kernel + signature->arguments[index].offset, value, size);
    kernel->arguments_set |= 1U << index;
    return CL_SUCCESS;
}

bool kernel_has_all_arguments(cl_kernel kernel)
{
    return kernel->arguments_set == (1U << signatures[kernel->call.behaviour].count) - 1;
}

cl_int sim_clGetKernelInfo(cl_kernel kernel, cl_kernel_info name, size_t capacity, void *value,
                           size_t *size)
{
    if (CALL_FAILS(kernel->object.device))
        return CL_OUT_OF_RESOURCES;
    const struct query query = {capacity, value, size};
    switch (name) {
    case CL_KERNEL_FUNCTION_NAME:
        return answer_string(query, kernel->name);
    case CL_KERNEL_NUM_ARGS:
        return answer_uint(query, signatures[kernel->call.behaviour].count);
    case CL_KERNEL_REFERENCE_COUNT:
        return answer_uint(query, kernel->object.references);
    case CL_KERNEL_CONTEXT:
        return answer_pointer(query, kernel->program->context);
    case CL_KERNEL_PROGRAM:
        return answer_pointer(query, kernel->program);
    default:
        return CL_INVALID_VALUE;
    }
}

cl_int sim_clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device,
                                    cl_kernel_work_group_info name, size_t capacity, void *value,
                                    size_t *size)
{
    if (CALL_FAILS(kernel->object.device))
        return CL_OUT_OF_RESOURCES;
    if (device && device != kernel->object.device)
        return CL_INVALID_DEVICE;
    const struct query query = {capacity, value, size};
    switch (name) {
    case CL_KERNEL_WORK_GROUP_SIZE:
        return answer_size(query, (size_t)kernel->object.device->config->max_group_size);
    case CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
        return answer_size(query, 1);
    case CL_KERNEL_LOCAL_MEM_SIZE:
    case CL_KERNEL_PRIVATE_MEM_SIZE:
        return answer_ulong(query, 0);
    default:
        return CL_INVALID_VALUE;
    }
}
