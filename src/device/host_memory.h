/* Host memory that a kernel can write while the host reads it. Each vendor has its own kind. */
#pragma once

#include "device/bench.h"

typedef cl_int(CL_API_CALL *pointer_setter)(cl_kernel, cl_uint, const void *);

struct host_memory {
    void *bytes;
    size_t size;

    /* The rest is private. It is either a mapped buffer or a plain pointer. */
    cl_mem buffer;
    cl_command_queue queue;
    cl_context context;
    pointer_setter set_pointer;
    void(CL_API_CALL *free_svm)(cl_context, void *);
    cl_int(CL_API_CALL *free_usm)(cl_context, void *);
};

/* `kind` is one of HOST_MEMORY_NAMES; unsupported where the device lacks it. The bench owns the
 * memory, and needs the queue to release it. */
MUST_CHECK bool host_memory_create(struct bench *bench, const char *kind, cl_command_queue queue,
                                   size_t size, struct host_memory **memory);

/* Makes it the kernel's first argument. */
MUST_CHECK bool host_memory_set_argument(const struct host_memory *memory, cl_kernel kernel,
                                         struct error *error);
