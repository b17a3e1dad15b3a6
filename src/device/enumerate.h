#pragma once

#include "device/opencl.h"
#include "model/identity.h"

LIST_TYPE(device_handles, cl_device_id);

/* In the loader's order, each platform's devices in turn. A broken platform is listed as such.
 * A device's handle_index is its place in `handles`. */
MUST_CHECK bool enumerate_devices(struct arena *arena, struct inventory *inventory,
                                  struct device_handles *handles, struct error *error);

/* Finds a device that another process has enumerated. */
MUST_CHECK bool enumerate_find(struct arena *arena, const struct identity *wanted,
                               cl_device_id *handle, struct error *error);
