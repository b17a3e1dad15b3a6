/* Memory that the host can watch a kernel write: SVM, Intel's host USM and NVIDIA's host buffer. */
#include "host_memory.h"

#include "answer.h"
#include "faults.h"

#include <stdlib.h>

enum { ON_HOST_NV = 1 };

static bool offers(cl_context context, enum host_memory kind)
{
    return context->object.device->config->host_memory == kind;
}

static void *allocate(cl_context context, size_t size)
{
    void *pointer = calloc(1, size);
    if (pointer)
        context->object.device->live_object_count++;
    return pointer;
}

void *sim_clSVMAlloc(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment)
{
    (void)alignment;
    if (CALL_FAILS(context->object.device) || !offers(context, MEMORY_SVM) ||
        flags != (CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER))
        return NULL;
    return allocate(context, size);
}

void sim_clSVMFree(cl_context context, void *pointer)
{
    if (pointer)
        context->object.device->live_object_count--;
    free(pointer);
}

cl_int sim_clSetKernelArgSVMPointer(cl_kernel kernel, cl_uint index, const void *pointer)
{
    if (CALL_FAILS(kernel->object.device))
        return CL_OUT_OF_RESOURCES;
    if (kernel->call.behaviour != BEHAVIOUR_ARRIVE || index != 0)
        return CL_INVALID_ARG_INDEX;

    kernel->call.flag = (cl_uint *)(uintptr_t)pointer; /* NOLINT(performance-no-int-to-ptr) */
    kernel->arguments_set = 1;
    return CL_SUCCESS;
}

void *sim_clHostMemAllocINTEL(cl_context context, const cl_ulong *properties, size_t size,
                              cl_uint alignment, cl_int *status)
{
    (void)properties;
    (void)alignment;
    if (!offers(context, MEMORY_USM))
        return not_created(CL_INVALID_OPERATION, status);

    void *pointer = allocate(context, size);
    return pointer ? created(pointer, status) : not_created(CL_OUT_OF_HOST_MEMORY, status);
}

cl_int sim_clMemBlockingFreeINTEL(cl_context context, void *pointer)
{
    sim_clSVMFree(context, pointer);
    return CL_SUCCESS;
}

cl_mem sim_clCreateBufferNV(cl_context context, cl_mem_flags flags, cl_bitfield nvidia_flags,
                            size_t size, void *content, cl_int *status)
{
    cl_mem buffer = sim_clCreateBuffer(context, flags, size, content, status);
    if (buffer)
        buffer->is_watchable = offers(context, MEMORY_NVIDIA) && nvidia_flags == ON_HOST_NV;
    return buffer;
}
