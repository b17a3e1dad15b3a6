/* Asks a driver who it is. All text comes back trimmed and valid. */
#pragma once

#include "device/opencl.h"
#include "model/identity.h"

MUST_CHECK bool describe_platform(struct arena *arena, cl_platform_id handle,
                                  struct platform *platform, struct error *error);

/* Fills in all but the id and the twin number, which depend on the other devices. */
MUST_CHECK bool describe_device(struct arena *arena, cl_device_id handle,
                                struct found_device *device, struct platform *platform,
                                struct error *error);

MUST_CHECK bool describe_extension(struct arena *arena, cl_device_id handle, const char *extension,
                                   bool *is_listed, struct error *error);

/* Reads the adapter's settings again by its LUID, which is surer than its PCI address. */
MUST_CHECK bool describe_adapter(struct arena *arena, cl_device_id handle,
                                 struct properties *settings, struct error *error);
