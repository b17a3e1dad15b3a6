/* Exports OpenCL's functions and passes each call on to the loader, which it opens on demand. TVM,
 * MNN and Paddle have such a library, so that they start on machines without OpenCL. */
#include <dlfcn.h>
#include <string.h>

#include "opener_calls.h"

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
#define FORWARD(type, function, parameters, arguments, object)                       \
    type function parameters                                                         \
    {                                                                                \
        const void *address = dlsym(dlopen("libOpenCL.so.1", RTLD_LAZY), #function); \
        __typeof__(function) *in_loader = NULL;                                      \
        memcpy((void *)&in_loader, &address, sizeof address);                        \
        return in_loader arguments;                                                  \
    }
OPENER_CALLS(FORWARD)
ROW(FORWARD, cl_int, clGetPlatformIDs, 0, cl_uint, cl_platform_id *, cl_uint *)
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
