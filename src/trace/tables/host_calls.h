/* The OpenCL calls that enqueue nothing. Each row comes out as
 * X(function, parameters, arguments, type of the result, the host's activity). */
#pragma once

#include "trace/tables/signature.h"

#define CALL(X, type, activity, function, ...) \
    X(function, PARAMETERS_OF(__VA_ARGS__), ARGUMENTS_OF(__VA_ARGS__), type, activity)

/* One that returns its status, and one that returns an object and its status through a pointer. */
#define DOES(X, activity, ...) CALL(X, cl_int, activity, __VA_ARGS__)
#define MAKES(X, activity, type, ...) CALL(X, type, activity, __VA_ARGS__, cl_int *)

#define OTHER(X, ...) DOES(X, HOST_OTHER_CALLS, __VA_ARGS__)
#define ASKS(X, ...) OTHER(X, __VA_ARGS__, cl_uint, size_t, void *, size_t *)

/* clang-format off */
/* The recorder does more than time these, so each has a function of its own. */
#define WATCHED_CALLS(X) \
    MAKES(X, HOST_ALLOCATIONS, cl_command_queue, clCreateCommandQueue, cl_context, cl_device_id, \
          cl_command_queue_properties) \
    MAKES(X, HOST_ALLOCATIONS, cl_command_queue, clCreateCommandQueueWithProperties, cl_context, \
          cl_device_id, const cl_queue_properties *) \
    MAKES(X, HOST_ALLOCATIONS, cl_mem, clCreateBuffer, cl_context, cl_mem_flags, size_t, void *) \
    MAKES(X, HOST_ALLOCATIONS, cl_mem, clCreateBufferWithProperties, cl_context, \
          const cl_mem_properties *, cl_mem_flags, size_t, void *) \
    CALL(X, void *, HOST_ALLOCATIONS, clSVMAlloc, cl_context, cl_svm_mem_flags, size_t, \
         cl_uint) \
    OTHER(X, clSetKernelArg, cl_kernel, cl_uint, size_t, const void *) \
    OTHER(X, clSetKernelArgSVMPointer, cl_kernel, cl_uint, const void *) \
    OTHER(X, clSetEventCallback, cl_event, cl_int, event_callback *, void *) \
    MAKES(X, HOST_OTHER_CALLS, cl_event, clCreateUserEvent, cl_context) \
    ASKS(X, clGetDeviceInfo, cl_device_id) \
    ASKS(X, clGetCommandQueueInfo, cl_command_queue) \
    ASKS(X, clGetEventInfo, cl_event) \
    ASKS(X, clGetEventProfilingInfo, cl_event) \
    DOES(X, HOST_ENQUEUES, clFlush, cl_command_queue) \
    DOES(X, HOST_WAITS, clFinish, cl_command_queue) \
    DOES(X, HOST_WAITS, clWaitForEvents, cl_uint, const cl_event *) \
    DOES(X, HOST_OTHER_CALLS, clSetUserEventStatus, cl_event, cl_int) \
    CALL(X, void *, HOST_OTHER_CALLS, clGetExtensionFunctionAddress, const char *) \
    CALL(X, void *, HOST_OTHER_CALLS, clGetExtensionFunctionAddressForPlatform, \
         cl_platform_id, const char *)

/* The only one without a result, so it too has a function of its own. */
#define VOID_CALLS(X) CALL(X, void, HOST_ALLOCATIONS, clSVMFree, cl_context, void *)

#define UNWATCHED_CALLS(X) RETAINING_CALLS(X) RELEASING_CALLS(X) MAKING_CALLS(X) OTHER_CALLS(X)
#define MAKING_CALLS(X) BUILDING_CALLS(X) KERNEL_CALLS(X) ALLOCATING_CALLS(X)

#define RETAINING_CALLS(X) \
    OTHER(X, clRetainDevice, cl_device_id) \
    OTHER(X, clRetainContext, cl_context) \
    OTHER(X, clRetainCommandQueue, cl_command_queue) \
    OTHER(X, clRetainMemObject, cl_mem) \
    OTHER(X, clRetainSampler, cl_sampler) \
    OTHER(X, clRetainProgram, cl_program) \
    OTHER(X, clRetainKernel, cl_kernel) \
    OTHER(X, clRetainEvent, cl_event)

/* The activity is that of an object's last release. */
#define RELEASING_CALLS(X) \
    OTHER(X, clReleaseDevice, cl_device_id) \
    DOES(X, HOST_ALLOCATIONS, clReleaseContext, cl_context) \
    DOES(X, HOST_ALLOCATIONS, clReleaseCommandQueue, cl_command_queue) \
    DOES(X, HOST_ALLOCATIONS, clReleaseMemObject, cl_mem) \
    DOES(X, HOST_ALLOCATIONS, clReleaseSampler, cl_sampler) \
    DOES(X, HOST_BUILDS, clReleaseProgram, cl_program) \
    DOES(X, HOST_KERNEL_CREATION, clReleaseKernel, cl_kernel) \
    OTHER(X, clReleaseEvent, cl_event)

#define BUILDING_CALLS(X) \
    MAKES(X, HOST_BUILDS, cl_program, clCreateProgramWithSource, cl_context, cl_uint, \
          const char **, const size_t *) \
    MAKES(X, HOST_BUILDS, cl_program, clCreateProgramWithBinary, cl_context, cl_uint, \
          const cl_device_id *, const size_t *, const unsigned char **, cl_int *) \
    MAKES(X, HOST_BUILDS, cl_program, clCreateProgramWithBuiltInKernels, cl_context, cl_uint, \
          const cl_device_id *, const char *) \
    MAKES(X, HOST_BUILDS, cl_program, clCreateProgramWithIL, cl_context, const void *, size_t) \
    DOES(X, HOST_BUILDS, clBuildProgram, cl_program, cl_uint, const cl_device_id *, const char *, \
         program_callback *, void *) \
    DOES(X, HOST_BUILDS, clCompileProgram, cl_program, cl_uint, const cl_device_id *, \
         const char *, cl_uint, const cl_program *, const char **, program_callback *, void *) \
    MAKES(X, HOST_BUILDS, cl_program, clLinkProgram, cl_context, cl_uint, const cl_device_id *, \
          const char *, cl_uint, const cl_program *, program_callback *, void *) \
    /* A driver may compile when it is asked for binaries. */ \
    DOES(X, HOST_BUILDS, clGetProgramInfo, cl_program, cl_uint, size_t, void *, size_t *) \
    DOES(X, HOST_BUILDS, clUnloadPlatformCompiler, cl_platform_id)

#define KERNEL_CALLS(X) \
    MAKES(X, HOST_KERNEL_CREATION, cl_kernel, clCreateKernel, cl_program, const char *) \
    MAKES(X, HOST_KERNEL_CREATION, cl_kernel, clCloneKernel, cl_kernel) \
    DOES(X, HOST_KERNEL_CREATION, clCreateKernelsInProgram, cl_program, cl_uint, cl_kernel *, \
         cl_uint *)

#define ALLOCATING_CALLS(X) \
    MAKES(X, HOST_ALLOCATIONS, cl_context, clCreateContext, const cl_context_properties *, \
          cl_uint, const cl_device_id *, error_callback *, void *) \
    MAKES(X, HOST_ALLOCATIONS, cl_context, clCreateContextFromType, \
          const cl_context_properties *, cl_device_type, error_callback *, void *) \
    MAKES(X, HOST_ALLOCATIONS, cl_mem, clCreateSubBuffer, cl_mem, cl_mem_flags, \
          cl_buffer_create_type, const void *) \
    MAKES(X, HOST_ALLOCATIONS, cl_mem, clCreateImage, cl_context, cl_mem_flags, \
          const cl_image_format *, const cl_image_desc *, void *) \
    MAKES(X, HOST_ALLOCATIONS, cl_mem, clCreateImageWithProperties, cl_context, \
          const cl_mem_properties *, cl_mem_flags, const cl_image_format *, \
          const cl_image_desc *, void *) \
    MAKES(X, HOST_ALLOCATIONS, cl_mem, clCreateImage2D, cl_context, cl_mem_flags, \
          const cl_image_format *, size_t, size_t, size_t, void *) \
    MAKES(X, HOST_ALLOCATIONS, cl_mem, clCreateImage3D, cl_context, cl_mem_flags, \
          const cl_image_format *, size_t, size_t, size_t, size_t, size_t, void *) \
    MAKES(X, HOST_ALLOCATIONS, cl_mem, clCreateFromGLRenderbuffer, cl_context, cl_mem_flags, \
          cl_GLuint) \
    MAKES(X, HOST_ALLOCATIONS, cl_mem, clCreateFromGLBuffer, cl_context, cl_mem_flags, cl_GLuint) \
    MAKES(X, HOST_ALLOCATIONS, cl_mem, clCreateFromGLTexture, cl_context, cl_mem_flags, \
          cl_GLenum, cl_GLint, cl_GLuint) \
    MAKES(X, HOST_ALLOCATIONS, cl_mem, clCreatePipe, cl_context, cl_mem_flags, cl_uint, cl_uint, \
          const cl_pipe_properties *) \
    MAKES(X, HOST_ALLOCATIONS, cl_sampler, clCreateSampler, cl_context, cl_bool, \
          cl_addressing_mode, cl_filter_mode) \
    MAKES(X, HOST_ALLOCATIONS, cl_sampler, clCreateSamplerWithProperties, cl_context, \
          const cl_sampler_properties *)

#define OTHER_CALLS(X) \
    OTHER(X, clSetKernelExecInfo, cl_kernel, cl_uint, size_t, const void *) \
    OTHER(X, clSetMemObjectDestructorCallback, cl_mem, memory_callback *, void *) \
    OTHER(X, clSetContextDestructorCallback, cl_context, context_callback *, void *) \
    OTHER(X, clSetProgramSpecializationConstant, cl_program, cl_uint, size_t, const void *) \
    OTHER(X, clSetDefaultDeviceCommandQueue, cl_context, cl_device_id, cl_command_queue) \
    OTHER(X, clGetDeviceIDs, cl_platform_id, cl_device_type, cl_uint, cl_device_id *, cl_uint *) \
    OTHER(X, clCreateSubDevices, cl_device_id, const cl_device_partition_property *, cl_uint, \
          cl_device_id *, cl_uint *) \
    OTHER(X, clGetDeviceAndHostTimer, cl_device_id, cl_ulong *, cl_ulong *) \
    OTHER(X, clGetHostTimer, cl_device_id, cl_ulong *) \
    OTHER(X, clGetSupportedImageFormats, cl_context, cl_mem_flags, cl_mem_object_type, cl_uint, \
          cl_image_format *, cl_uint *) \
    OTHER(X, clGetKernelSubGroupInfo, cl_kernel, cl_device_id, cl_uint, size_t, const void *, \
          size_t, void *, size_t *) \
    ASKS(X, clGetPlatformInfo, cl_platform_id) \
    ASKS(X, clGetContextInfo, cl_context) \
    ASKS(X, clGetMemObjectInfo, cl_mem) \
    ASKS(X, clGetImageInfo, cl_mem) \
    ASKS(X, clGetPipeInfo, cl_mem) \
    ASKS(X, clGetSamplerInfo, cl_sampler) \
    ASKS(X, clGetProgramBuildInfo, cl_program, cl_device_id) \
    ASKS(X, clGetKernelInfo, cl_kernel) \
    ASKS(X, clGetKernelArgInfo, cl_kernel, cl_uint) \
    ASKS(X, clGetKernelWorkGroupInfo, cl_kernel, cl_device_id)
/* clang-format on */
