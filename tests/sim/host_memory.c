/* Memory that the host can watch a kernel write: SVM, Intel's host USM and NVIDIA's host buffer. */
#include "host_memory.h"

#include "answer.h"
#include "faults.h"

#include <stdlib.h>

enum { ON_HOST_NV = 1, FLAGS_INTEL = 0x10001, UNCACHED_INTEL = 1 << 18 };

static bool offers(cl_context context, enum host_memory kind)
{
    return context->object.device->config->host_memory == kind;
}

bool has_fine_grain_svm(const struct device_config *config)
{
    const enum host_memory kind = config->host_memory;
    return kind == MEMORY_SVM || kind == MEMORY_ROCM || kind == MEMORY_PAL;
}

bool has_usm(const struct device_config *config)
{
    const enum host_memory kind = config->host_memory;
    return kind == MEMORY_USM || kind == MEMORY_XE_HPG || kind == MEMORY_XE_LP;
}

enum visibility buffer_visibility(const struct device_config *config, cl_mem_flags flags)
{
    const cl_mem_flags uncached = CL_MEM_USE_HOST_PTR | CL_MEM_SVM_ATOMICS;
    if (!(flags & (CL_MEM_ALLOC_HOST_PTR | CL_MEM_USE_HOST_PTR)))
        return SEEN_NEVER;

    switch (config->host_memory) {
    case MEMORY_MAPPED:
        return flags & CL_MEM_ALLOC_HOST_PTR ? SEEN_AT_ONCE : SEEN_NEVER;
    case MEMORY_ROCM:
        return (flags & uncached) == uncached ? SEEN_AT_ONCE : SEEN_AT_END;
    case MEMORY_PAL:
    case MEMORY_XE_HPG:
    case MEMORY_XE_LP:
        return SEEN_AT_END;
    default:
        return SEEN_NEVER;
    }
}

/* It lies before the bytes of each allocation. */
union header {
    enum visibility visibility;
    max_align_t alignment;
};

enum visibility pointer_visibility(const void *pointer)
{
    return ((const union header *)pointer - 1)->visibility;
}

static void *allocate(cl_context context, size_t size, bool is_cached)
{
    union header *header = calloc(1, sizeof *header + size);
    if (!header)
        return NULL;
    header->visibility = is_cached ? SEEN_AT_END : SEEN_AT_ONCE;
    context->object.device->live_object_count++;
    return header + 1;
}

void *sim_clSVMAlloc(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment)
{
    (void)alignment;
    if (CALL_FAILS(context->object.device) || !has_fine_grain_svm(context->object.device->config) ||
        flags != (CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER))
        return NULL;
    return allocate(context, size, !offers(context, MEMORY_SVM));
}

void sim_clSVMFree(cl_context context, void *pointer)
{
    if (!pointer)
        return;
    context->object.device->live_object_count--;
    free((union header *)pointer - 1);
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
    (void)alignment;
    if (!has_usm(context->object.device->config))
        return not_created(CL_INVALID_OPERATION, status);

    const bool is_uncached =
        properties && properties[0] == FLAGS_INTEL && (properties[1] & UNCACHED_INTEL);
    void *pointer = allocate(context, size, !is_uncached && !offers(context, MEMORY_USM));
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
    if (buffer && offers(context, MEMORY_NVIDIA) && nvidia_flags == ON_HOST_NV)
        buffer->visibility = SEEN_AT_ONCE;
    return buffer;
}
