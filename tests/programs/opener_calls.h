/* The calls that opener.c makes on an object, as X(type, function, parameters, arguments, object).
 */
#pragma once

#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl_icd.h>

#include "trace/tables/signature.h"

#define ROW(X, type, function, object, ...) \
    X(type, function, PARAMETERS_OF(__VA_ARGS__), ARGUMENTS_OF(__VA_ARGS__), object)

typedef void CL_CALLBACK error_callback(const char *, const void *, size_t, void *);

/* clang-format off */
#define OPENER_CALLS(X) \
    ROW(X, cl_int, clGetDeviceIDs, e, cl_platform_id, cl_device_type, cl_uint, cl_device_id *, \
        cl_uint *) \
    ROW(X, cl_context, clCreateContext, *d, const cl_context_properties *, cl_uint, \
        const cl_device_id *, error_callback *, void *, cl_int *) \
    ROW(X, cl_command_queue, clCreateCommandQueue, d, cl_context, cl_device_id, \
        cl_command_queue_properties, cl_int *) \
    ROW(X, cl_int, clGetCommandQueueInfo, e, cl_command_queue, cl_uint, size_t, void *, size_t *) \
    ROW(X, cl_mem, clCreateBuffer, e, cl_context, cl_mem_flags, size_t, void *, cl_int *) \
    ROW(X, cl_int, clEnqueueWriteBuffer, i, cl_command_queue, cl_mem, cl_bool, size_t, size_t, \
        const void *, cl_uint, const cl_event *, cl_event *) \
    ROW(X, cl_int, clFinish, last, cl_command_queue) \
    ROW(X, void *, clGetExtensionFunctionAddressForPlatform, b, cl_platform_id, const char *)
/* clang-format on */
