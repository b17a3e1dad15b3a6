#ifndef SIM_PLATFORM_H
#define SIM_PLATFORM_H

#include "objects.h"

/* Listed by every platform and device, so that no report passes for a real measurement. */
#define SIMULATED_EXTENSION "cl_cllatency_simulated"

cl_device_type device_type_bits(cl_device_id device);

/* Stores as many of the matching devices as fit, and returns how many there are. */
cl_uint platform_find_devices(cl_platform_id platform, cl_device_type type, cl_uint capacity,
                              cl_device_id *devices);

#endif
