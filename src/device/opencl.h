/* Calls into an OpenCL driver that need no context: checking a call's status, reading an event's
 * profiling stamps, and listing and describing platforms and devices. The tracer uses these too.
 * Every text that a driver returns is trimmed and made valid UTF-8. */
#pragma once

#include <CL/cl.h>

#include "base/error.h"
#include "model/identity.h"
#include "model/recording.h"

void opencl_set_error(struct error *error, const char *call, cl_int status);

static inline MUST_CHECK bool opencl_check(struct error *error, const char *call, cl_int status)
{
    if (status != CL_SUCCESS)
        opencl_set_error(error, call, status);
    return status == CL_SUCCESS;
}

/* Calls an OpenCL function that returns a status. A failure names the function and the status. */
#define CL_CALL(error, function, ...) opencl_check(error, #function, function(__VA_ARGS__))

typedef cl_int(CL_API_CALL *stamp_query)(cl_event, cl_profiling_info, size_t, void *, size_t *);

/* Reads one stamp into the row, or notes there that the driver refused or wrote nothing. `query` is
 * clGetEventProfilingInfo, either the loader's or, inside a layer, the next layer's. */
static inline void stamp_read(stamp_query query, cl_event event, unsigned stamp,
                              struct command_row *row)
{
    const cl_ulong unwritten = UINT64_C(0xFEEDFACECAFEF00D);
    cl_ulong value = unwritten;
    /* The four queries are numbered in the order of enum stamp. */
    if (query(event, CL_PROFILING_COMMAND_QUEUED + stamp, sizeof value, &value, NULL) != CL_SUCCESS)
        row->refused |= (uint8_t)STAMP_BIT(stamp);
    else if (value == unwritten)
        row->unwritten |= (uint8_t)STAMP_BIT(stamp);
    else
        row->stamps[stamp] = value;
}

MUST_CHECK bool describe_platform(struct arena *arena, cl_platform_id handle,
                                  struct platform *platform, struct error *error);

/* Leaves out the id and the twin number, which depend on the other devices: see
 * inventory_finish. */
MUST_CHECK bool describe_device(struct arena *arena, cl_device_id handle,
                                struct found_device *device, struct platform *platform,
                                struct error *error);

MUST_CHECK bool describe_extension(struct arena *arena, cl_device_id handle, const char *extension,
                                   bool *is_listed, struct error *error);

/* Reads the settings of the device's Windows graphics adapter again, now by the LUID that the
 * driver gives. That identifies the adapter more surely than the PCI address does. */
MUST_CHECK bool describe_adapter(struct arena *arena, cl_device_id handle,
                                 struct properties *settings, struct error *error);

LIST_TYPE(device_handles, cl_device_id);

/* Lists each platform's devices, in the loader's order. A platform that fails is listed as failed.
 * A device's handle_index is its place in `handles`. */
MUST_CHECK bool enumerate_devices(struct arena *arena, struct inventory *inventory,
                                  struct device_handles *handles, struct error *error);

/* Finds a device that another process has enumerated. */
MUST_CHECK bool enumerate_find(struct arena *arena, const struct identity *wanted,
                               cl_device_id *handle, struct error *error);
