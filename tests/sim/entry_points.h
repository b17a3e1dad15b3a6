/* The calls that the driver implements: clFoo is the function sim_clFoo. */
#ifndef SIM_ENTRY_POINTS_H
#define SIM_ENTRY_POINTS_H

#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl_icd.h>

#define ENTRY_POINTS(X)                         \
    X(clGetPlatformInfo)                        \
    X(clGetExtensionFunctionAddressForPlatform) \
    X(clGetDeviceIDs)                           \
    X(clGetDeviceInfo)                          \
    X(clRetainDevice)                           \
    X(clReleaseDevice)                          \
    X(clGetDeviceAndHostTimer)                  \
    X(clGetHostTimer)                           \
    X(clCreateContext)                          \
    X(clCreateContextFromType)                  \
    X(clRetainContext)                          \
    X(clReleaseContext)                         \
    X(clGetContextInfo)                         \
    X(clCreateCommandQueue)                     \
    X(clCreateCommandQueueWithProperties)       \
    X(clRetainCommandQueue)                     \
    X(clReleaseCommandQueue)                    \
    X(clGetCommandQueueInfo)                    \
    X(clSetCommandQueueProperty)                \
    X(clFlush)                                  \
    X(clFinish)                                 \
    X(clCreateBuffer)                           \
    X(clSVMAlloc)                               \
    X(clSVMFree)                                \
    X(clSetKernelArgSVMPointer)                 \
    X(clRetainMemObject)                        \
    X(clReleaseMemObject)                       \
    X(clGetMemObjectInfo)                       \
    X(clCreateProgramWithSource)                \
    X(clRetainProgram)                          \
    X(clReleaseProgram)                         \
    X(clBuildProgram)                           \
    X(clGetProgramInfo)                         \
    X(clGetProgramBuildInfo)                    \
    X(clCreateKernel)                           \
    X(clRetainKernel)                           \
    X(clReleaseKernel)                          \
    X(clSetKernelArg)                           \
    X(clGetKernelInfo)                          \
    X(clGetKernelWorkGroupInfo)                 \
    X(clEnqueueNDRangeKernel)                   \
    X(clEnqueueTask)                            \
    X(clEnqueueReadBuffer)                      \
    X(clEnqueueWriteBuffer)                     \
    X(clEnqueueCopyBuffer)                      \
    X(clEnqueueFillBuffer)                      \
    X(clEnqueueMapBuffer)                       \
    X(clEnqueueUnmapMemObject)                  \
    X(clEnqueueMarker)                          \
    X(clEnqueueMarkerWithWaitList)              \
    X(clCreateUserEvent)                        \
    X(clSetUserEventStatus)                     \
    X(clEnqueueBarrierWithWaitList)             \
    X(clWaitForEvents)                          \
    X(clRetainEvent)                            \
    X(clReleaseEvent)                           \
    X(clGetEventInfo)                           \
    X(clGetEventProfilingInfo)                  \
    X(clSetEventCallback)

#define DECLARE_ENTRY_POINT(call) __typeof__(call) sim_##call;
ENTRY_POINTS(DECLARE_ENTRY_POINT)
DECLARE_ENTRY_POINT(clIcdGetPlatformIDsKHR)

extern const cl_icd_dispatch dispatch_table;

#endif
