/* OpenCL's header, and its errors in words. */
#pragma once

#include <CL/cl.h>

#include "base/error.h"

void opencl_set_error(struct error *error, const char *call, cl_int status);

static inline MUST_CHECK bool opencl_check(struct error *error, const char *call, cl_int status)
{
    if (status != CL_SUCCESS)
        opencl_set_error(error, call, status);
    return status == CL_SUCCESS;
}

#define CL_CALL(error, function, ...) opencl_check(error, #function, function(__VA_ARGS__))
