/* OpenCL's types, for the tables of calls. */
#pragma once

#undef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl_icd.h>

#include "trace/functions.h"

#define EXPORTED __attribute__((visibility("default")))

typedef void CL_CALLBACK error_callback(const char *, const void *, size_t, void *);
typedef void CL_CALLBACK context_callback(cl_context, void *);
typedef void CL_CALLBACK program_callback(cl_program, void *);
typedef void CL_CALLBACK memory_callback(cl_mem, void *);
typedef void CL_CALLBACK event_callback(cl_event, cl_int, void *);
typedef void CL_CALLBACK svm_freer(cl_command_queue, cl_uint, void **, void *);
