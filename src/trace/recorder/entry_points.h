/* The OpenCL calls that the recorder stands in for. The layer and the preloaded library both make
 * their functions from these tables. */
#pragma once

#undef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl_icd.h>

#define EXPORTED __attribute__((visibility("default")))

/* Every command takes a queue first and events last. */
#define PARAMETERS(...)                                                                  \
    cl_command_queue queue, __VA_ARGS__, cl_uint awaited_count, const cl_event *awaited, \
        cl_event *event
#define ARGUMENTS(...) queue, __VA_ARGS__, awaited_count, awaited, event
#define PITCHES size_t row_a, size_t slice_a, size_t row_b, size_t slice_b

/* X(function, parameters, arguments, what to record as fields of struct command) */
/* clang-format off */
#define COMMAND_CALLS(X) \
    X(clEnqueueNDRangeKernel, \
      (PARAMETERS(cl_kernel kernel, cl_uint rank, const size_t *offset, const size_t *global, \
                  const size_t *local)), \
      (ARGUMENTS(kernel, rank, offset, global, local)), \
      .kernel = kernel, .size = volume(global, rank), .group_size = volume(local, rank)) \
    X(clEnqueueTask, (PARAMETERS(cl_kernel kernel)), (ARGUMENTS(kernel)), \
      .kernel = kernel, .size = 1, .group_size = 1) \
    X(clEnqueueNativeKernel, \
      (PARAMETERS(void(CL_CALLBACK *function)(void *), void *data, size_t bytes, cl_uint count, \
                  const cl_mem *objects, const void **places)), \
      (ARGUMENTS(function, data, bytes, count, objects, places)), .name = "native-kernel") \
    X(clEnqueueReadBuffer, \
      (PARAMETERS(cl_mem buffer, cl_bool blocking, size_t offset, size_t bytes, void *host)), \
      (ARGUMENTS(buffer, blocking, offset, bytes, host)), \
      COMMAND_COPY, "read-buffer", .size = bytes, .blocking = blocking) \
    X(clEnqueueWriteBuffer, \
      (PARAMETERS(cl_mem buffer, cl_bool blocking, size_t offset, size_t bytes, const void *host)), \
      (ARGUMENTS(buffer, blocking, offset, bytes, host)), \
      COMMAND_COPY, "write-buffer", .size = bytes, .blocking = blocking) \
    X(clEnqueueCopyBuffer, \
      (PARAMETERS(cl_mem from, cl_mem to, size_t from_offset, size_t to_offset, size_t bytes)), \
      (ARGUMENTS(from, to, from_offset, to_offset, bytes)), \
      COMMAND_COPY, "copy-buffer", .size = bytes) \
    X(clEnqueueReadBufferRect, \
      (PARAMETERS(cl_mem buffer, cl_bool blocking, const size_t *from, const size_t *to, \
                  const size_t *region, PITCHES, void *host)), \
      (ARGUMENTS(buffer, blocking, from, to, region, row_a, slice_a, row_b, slice_b, host)), \
      COMMAND_COPY, "read-buffer-rect", .size = volume(region, 3), .blocking = blocking) \
    X(clEnqueueWriteBufferRect, \
      (PARAMETERS(cl_mem buffer, cl_bool blocking, const size_t *to, const size_t *from, \
                  const size_t *region, PITCHES, const void *host)), \
      (ARGUMENTS(buffer, blocking, to, from, region, row_a, slice_a, row_b, slice_b, host)), \
      COMMAND_COPY, "write-buffer-rect", .size = volume(region, 3), .blocking = blocking) \
    X(clEnqueueCopyBufferRect, \
      (PARAMETERS(cl_mem from, cl_mem to, const size_t *from_origin, const size_t *to_origin, \
                  const size_t *region, PITCHES)), \
      (ARGUMENTS(from, to, from_origin, to_origin, region, row_a, slice_a, row_b, slice_b)), \
      COMMAND_COPY, "copy-buffer-rect", .size = volume(region, 3)) \
    X(clEnqueueFillBuffer, \
      (PARAMETERS(cl_mem buffer, const void *pattern, size_t pattern_bytes, size_t offset, \
                  size_t bytes)), \
      (ARGUMENTS(buffer, pattern, pattern_bytes, offset, bytes)), \
      COMMAND_FILL, "fill-buffer", .size = bytes) \
    X(clEnqueueReadImage, \
      (PARAMETERS(cl_mem image, cl_bool blocking, const size_t *origin, const size_t *region, \
                  size_t row, size_t slice, void *host)), \
      (ARGUMENTS(image, blocking, origin, region, row, slice, host)), \
      COMMAND_COPY, "read-image", .size = image_bytes(image, region), .blocking = blocking) \
    X(clEnqueueWriteImage, \
      (PARAMETERS(cl_mem image, cl_bool blocking, const size_t *origin, const size_t *region, \
                  size_t row, size_t slice, const void *host)), \
      (ARGUMENTS(image, blocking, origin, region, row, slice, host)), \
      COMMAND_COPY, "write-image", .size = image_bytes(image, region), .blocking = blocking) \
    X(clEnqueueCopyImage, \
      (PARAMETERS(cl_mem from, cl_mem to, const size_t *from_origin, const size_t *to_origin, \
                  const size_t *region)), \
      (ARGUMENTS(from, to, from_origin, to_origin, region)), \
      COMMAND_COPY, "copy-image", .size = image_bytes(from, region)) \
    X(clEnqueueCopyImageToBuffer, \
      (PARAMETERS(cl_mem image, cl_mem buffer, const size_t *origin, const size_t *region, \
                  size_t offset)), \
      (ARGUMENTS(image, buffer, origin, region, offset)), \
      COMMAND_COPY, "copy-image-to-buffer", .size = image_bytes(image, region)) \
    X(clEnqueueCopyBufferToImage, \
      (PARAMETERS(cl_mem buffer, cl_mem image, size_t offset, const size_t *origin, \
                  const size_t *region)), \
      (ARGUMENTS(buffer, image, offset, origin, region)), \
      COMMAND_COPY, "copy-buffer-to-image", .size = image_bytes(image, region)) \
    X(clEnqueueFillImage, \
      (PARAMETERS(cl_mem image, const void *colour, const size_t *origin, const size_t *region)), \
      (ARGUMENTS(image, colour, origin, region)), \
      COMMAND_FILL, "fill-image", .size = image_bytes(image, region)) \
    X(clEnqueueUnmapMemObject, (PARAMETERS(cl_mem object, void *mapped)), \
      (ARGUMENTS(object, mapped)), COMMAND_MAP, "unmap-memory") \
    X(clEnqueueMigrateMemObjects, \
      (PARAMETERS(cl_uint count, const cl_mem *objects, cl_mem_migration_flags flags)), \
      (ARGUMENTS(count, objects, flags)), COMMAND_COPY, "migrate-memory") \
    X(clEnqueueSVMMemcpy, \
      (PARAMETERS(cl_bool blocking, void *to, const void *from, size_t bytes)), \
      (ARGUMENTS(blocking, to, from, bytes)), \
      COMMAND_COPY, "copy-svm", .size = bytes, .blocking = blocking) \
    X(clEnqueueSVMMemFill, \
      (PARAMETERS(void *memory, const void *pattern, size_t pattern_bytes, size_t bytes)), \
      (ARGUMENTS(memory, pattern, pattern_bytes, bytes)), COMMAND_FILL, "fill-svm", .size = bytes) \
    X(clEnqueueSVMMap, \
      (PARAMETERS(cl_bool blocking, cl_map_flags flags, void *memory, size_t bytes)), \
      (ARGUMENTS(blocking, flags, memory, bytes)), \
      COMMAND_MAP, "map-svm", .size = bytes, .blocking = blocking) \
    X(clEnqueueSVMUnmap, (PARAMETERS(void *memory)), (ARGUMENTS(memory)), \
      COMMAND_MAP, "unmap-svm") \
    X(clEnqueueSVMMigrateMem, \
      (PARAMETERS(cl_uint count, const void **memories, const size_t *sizes, \
                  cl_mem_migration_flags flags)), \
      (ARGUMENTS(count, memories, sizes, flags)), COMMAND_COPY, "migrate-svm")

/* The same for commands that return an address, and their status through a parameter. */
#define MAPPING_CALLS(X) \
    X(clEnqueueMapBuffer, \
      (PARAMETERS(cl_mem buffer, cl_bool blocking, cl_map_flags flags, size_t offset, \
                  size_t bytes), cl_int *status), \
      (ARGUMENTS(buffer, blocking, flags, offset, bytes), status), \
      COMMAND_MAP, "map-buffer", .size = bytes, .blocking = blocking) \
    X(clEnqueueMapImage, \
      (PARAMETERS(cl_mem image, cl_bool blocking, cl_map_flags flags, const size_t *origin, \
                  const size_t *region, size_t *row, size_t *slice), cl_int *status), \
      (ARGUMENTS(image, blocking, flags, origin, region, row, slice), status), \
      COMMAND_MAP, "map-image", .size = image_bytes(image, region), .blocking = blocking)

/* X(function, parameters, arguments, _). The layer's version of clFoo is traced_clFoo. */
#define QUEUE_CREATING_CALLS(X) \
    X(clCreateCommandQueue, \
      (cl_context context, cl_device_id device, cl_command_queue_properties properties, \
       cl_int *status), \
      (context, device, properties, status), _) \
    X(clCreateCommandQueueWithProperties, \
      (cl_context context, cl_device_id device, const cl_queue_properties *properties, \
       cl_int *status), \
      (context, device, properties, status), _)

#define OTHER_CALLS(X) \
    X(clGetCommandQueueInfo, \
      (cl_command_queue queue, cl_uint name, size_t room, void *value, size_t *size), \
      (queue, name, room, value, size), _) \
    X(clGetEventInfo, (cl_event event, cl_uint name, size_t room, void *value, size_t *size), \
      (event, name, room, value, size), _) \
    X(clGetEventProfilingInfo, \
      (cl_event event, cl_uint name, size_t room, void *value, size_t *size), \
      (event, name, room, value, size), _) \
    X(clFlush, (cl_command_queue queue), (queue), _) \
    X(clFinish, (cl_command_queue queue), (queue), _) \
    X(clWaitForEvents, (cl_uint count, const cl_event *events), (count, events), _) \
    X(clSetUserEventStatus, (cl_event event, cl_int state), (event, state), _) \
    X(clReleaseCommandQueue, (cl_command_queue queue), (queue), _) \
    X(clReleaseContext, (cl_context context), (context), _)

#define TRACED_CALLS(X) COMMAND_CALLS(X) MAPPING_CALLS(X) QUEUE_CREATING_CALLS(X) OTHER_CALLS(X)

/* What the layer only calls. */
#define UNTRACED_CALLS(X) \
    X(clGetPlatformInfo, _) X(clGetDeviceInfo, _) X(clGetKernelInfo, _) X(clGetImageInfo, _) \
    X(clRetainEvent, _) X(clReleaseEvent, _)
/* clang-format on */

typedef cl_int layer_initializer(cl_uint entry_count, const cl_icd_dispatch *target,
                                 cl_uint *own_entry_count, const cl_icd_dispatch **own);
