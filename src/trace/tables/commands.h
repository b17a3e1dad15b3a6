/* The OpenCL calls that enqueue a command. */
#pragma once

/* Every command takes a queue first and events last. */
#define PARAMETERS(...)                                                                  \
    cl_command_queue queue, __VA_ARGS__, cl_uint awaited_count, const cl_event *awaited, \
        cl_event *event
#define ARGUMENTS(...) queue, __VA_ARGS__, awaited_count, awaited, event
#define PITCHES size_t row_a, size_t slice_a, size_t row_b, size_t slice_b

/* X(function, parameters, arguments, what to record as fields of struct command) */
/* clang-format off */
#define LAUNCH_CALLS(X) \
    X(clEnqueueNDRangeKernel, \
      (PARAMETERS(cl_kernel kernel, cl_uint rank, const size_t *offset, const size_t *global, \
                  const size_t *local)), \
      (ARGUMENTS(kernel, rank, offset, global, local)), \
      .size = volume(global, rank), .group_size = volume(local, rank)) \
    X(clEnqueueTask, (PARAMETERS(cl_kernel kernel)), (ARGUMENTS(kernel)), \
      .size = 1, .group_size = 1)

#define COMMAND_CALLS(X) \
    X(clEnqueueNativeKernel, \
      (PARAMETERS(void(CL_CALLBACK *function)(void *), void *data, size_t bytes, cl_uint count, \
                  const cl_mem *objects, const void **places)), \
      (ARGUMENTS(function, data, bytes, count, objects, places)), .name = "native-kernel") \
    X(clEnqueueReadBuffer, \
      (PARAMETERS(cl_mem buffer, cl_bool blocking, size_t offset, size_t bytes, void *host)), \
      (ARGUMENTS(buffer, blocking, offset, bytes, host)), \
      COMMAND_COPY, "read-buffer", .size = bytes, .blocking = blocking, \
      .host = {host, host}) \
    X(clEnqueueWriteBuffer, \
      (PARAMETERS(cl_mem buffer, cl_bool blocking, size_t offset, size_t bytes, const void *host)), \
      (ARGUMENTS(buffer, blocking, offset, bytes, host)), \
      COMMAND_COPY, "write-buffer", .size = bytes, .blocking = blocking, \
      .host = {host, host}) \
    X(clEnqueueCopyBuffer, \
      (PARAMETERS(cl_mem from, cl_mem to, size_t from_offset, size_t to_offset, size_t bytes)), \
      (ARGUMENTS(from, to, from_offset, to_offset, bytes)), \
      COMMAND_COPY, "copy-buffer", .size = bytes) \
    X(clEnqueueReadBufferRect, \
      (PARAMETERS(cl_mem buffer, cl_bool blocking, const size_t *from, const size_t *to, \
                  const size_t *region, PITCHES, void *host)), \
      (ARGUMENTS(buffer, blocking, from, to, region, row_a, slice_a, row_b, slice_b, host)), \
      COMMAND_COPY, "read-buffer-rect", .size = volume(region, 3), .blocking = blocking, \
      .host = {host, host}) \
    X(clEnqueueWriteBufferRect, \
      (PARAMETERS(cl_mem buffer, cl_bool blocking, const size_t *to, const size_t *from, \
                  const size_t *region, PITCHES, const void *host)), \
      (ARGUMENTS(buffer, blocking, to, from, region, row_a, slice_a, row_b, slice_b, host)), \
      COMMAND_COPY, "write-buffer-rect", .size = volume(region, 3), .blocking = blocking, \
      .host = {host, host}) \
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
      COMMAND_COPY, "read-image", .size = image_bytes(image, region), .blocking = blocking, \
      .host = {host, host}) \
    X(clEnqueueWriteImage, \
      (PARAMETERS(cl_mem image, cl_bool blocking, const size_t *origin, const size_t *region, \
                  size_t row, size_t slice, const void *host)), \
      (ARGUMENTS(image, blocking, origin, region, row, slice, host)), \
      COMMAND_COPY, "write-image", .size = image_bytes(image, region), .blocking = blocking, \
      .host = {host, host}) \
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
      (ARGUMENTS(object, mapped)), COMMAND_MAP, "unmap-memory", .mapping = mapped) \
    X(clEnqueueMigrateMemObjects, \
      (PARAMETERS(cl_uint count, const cl_mem *objects, cl_mem_migration_flags flags)), \
      (ARGUMENTS(count, objects, flags)), COMMAND_COPY, "migrate-memory") \
    X(clEnqueueSVMMemcpy, \
      (PARAMETERS(cl_bool blocking, void *to, const void *from, size_t bytes)), \
      (ARGUMENTS(blocking, to, from, bytes)), \
      COMMAND_COPY, "copy-svm", .size = bytes, .blocking = blocking, .host = {to, from}) \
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
      (ARGUMENTS(count, memories, sizes, flags)), COMMAND_COPY, "migrate-svm") \
    SHARING_CALL(X, clEnqueueAcquireGLObjects, "acquire-shared") \
    SHARING_CALL(X, clEnqueueReleaseGLObjects, "release-shared") \
    SHARING_CALL(X, clEnqueueAcquireEGLObjectsKHR, "acquire-shared") \
    SHARING_CALL(X, clEnqueueReleaseEGLObjectsKHR, "release-shared")

#define SHARING_CALL(X, function, name) \
    X(function, (PARAMETERS(cl_uint count, const cl_mem *objects)), (ARGUMENTS(count, objects)), \
      COMMAND_OTHER, name)

/* The same for commands that return an address, and their status through a parameter. */
#define MAPPING_CALLS(X) \
    X(clEnqueueMapBuffer, \
      (PARAMETERS(cl_mem buffer, cl_bool blocking, cl_map_flags flags, size_t offset, \
                  size_t bytes), cl_int *status), \
      (ARGUMENTS(buffer, blocking, flags, offset, bytes), status), \
      COMMAND_MAP, "map-buffer", .size = bytes, .blocking = blocking, .mapping = mapped, \
      .pins = memory_is_pinned(buffer)) \
    X(clEnqueueMapImage, \
      (PARAMETERS(cl_mem image, cl_bool blocking, cl_map_flags flags, const size_t *origin, \
                  const size_t *region, size_t *row, size_t *slice), cl_int *status), \
      (ARGUMENTS(image, blocking, flags, origin, region, row, slice), status), \
      COMMAND_MAP, "map-image", .size = image_bytes(image, region), .blocking = blocking)

/* The same for those that a program gets from its driver by name. */
#define EXTENSION_CALLS(X) REPLAYING_CALLS(X) EXTENSION_CALLS_ON_A_QUEUE(X)

#define REPLAYING_CALLS(X) \
    X(clEnqueueCommandBufferKHR, \
      (cl_uint count, cl_command_queue *queues, void *commands, cl_uint awaited_count, \
       const cl_event *awaited, cl_event *event), \
      (count, queues, commands, awaited_count, awaited, event), COMMAND_BUFFER, "command-buffer")

#define EXTENSION_CALLS_ON_A_QUEUE(X) \
    X(clEnqueueMemcpyINTEL, \
      (PARAMETERS(cl_bool blocking, void *to, const void *from, size_t bytes)), \
      (ARGUMENTS(blocking, to, from, bytes)), \
      COMMAND_COPY, "copy-usm", .size = bytes, .blocking = blocking) \
    X(clEnqueueMemFillINTEL, \
      (PARAMETERS(void *memory, const void *pattern, size_t pattern_bytes, size_t bytes)), \
      (ARGUMENTS(memory, pattern, pattern_bytes, bytes)), COMMAND_FILL, "fill-usm", .size = bytes) \
    X(clEnqueueMemsetINTEL, (PARAMETERS(void *memory, cl_int value, size_t bytes)), \
      (ARGUMENTS(memory, value, bytes)), COMMAND_FILL, "fill-usm", .size = bytes) \
    X(clEnqueueMigrateMemINTEL, \
      (PARAMETERS(const void *memory, size_t bytes, cl_mem_migration_flags flags)), \
      (ARGUMENTS(memory, bytes, flags)), COMMAND_COPY, "migrate-usm", .size = bytes) \
    X(clEnqueueMemAdviseINTEL, (PARAMETERS(const void *memory, size_t bytes, cl_uint advice)), \
      (ARGUMENTS(memory, bytes, advice)), COMMAND_OTHER, "advise-usm") \
    SHARING_CALL(X, clEnqueueAcquireVA_APIMediaSurfacesINTEL, "acquire-shared") \
    SHARING_CALL(X, clEnqueueReleaseVA_APIMediaSurfacesINTEL, "release-shared") \
    SHARING_CALL(X, clEnqueueAcquireExternalMemObjectsKHR, "acquire-shared") \
    SHARING_CALL(X, clEnqueueReleaseExternalMemObjectsKHR, "release-shared")

/* X(function, parameters, arguments, where its event goes, the length of its wait list, the list).
 * These take no time on the device. */
#define MARKER_CALLS(X) \
    X(clEnqueueMarkerWithWaitList, \
      (cl_command_queue queue, cl_uint awaited_count, const cl_event *awaited, cl_event *event), \
      (queue, awaited_count, awaited, event), event, awaited_count, awaited) \
    X(clEnqueueBarrierWithWaitList, \
      (cl_command_queue queue, cl_uint awaited_count, const cl_event *awaited, cl_event *event), \
      (queue, awaited_count, awaited, event), event, awaited_count, awaited) \
    X(clEnqueueMarker, (cl_command_queue queue, cl_event *event), (queue, event), event, 0, NULL) \
    X(clEnqueueBarrier, (cl_command_queue queue), (queue), NULL, 0, NULL) \
    X(clEnqueueWaitForEvents, (cl_command_queue queue, cl_uint count, const cl_event *awaited), \
      (queue, count, awaited), NULL, count, awaited) \
    X(clEnqueueSVMFree, \
      (PARAMETERS(cl_uint count, void **memories, svm_freer *callback, void *data)), \
      (ARGUMENTS(count, memories, callback, data)), event, awaited_count, awaited)
/* clang-format on */
