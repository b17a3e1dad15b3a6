/* Which driver runs a device. All that is known from a driver's source, and cannot be probed, is
 * keyed by this. docs/drivers.md lists those assumptions. */
#pragma once

#include "model/identity.h"

enum driver {
    DRIVER_OTHER,
    DRIVER_AMD_ROCM,
    DRIVER_AMD_PAL, /* AMD's back end on Windows. */
    DRIVER_INTEL_GPU,
    DRIVER_INTEL_CPU,
    DRIVER_NVIDIA,
    DRIVER_POCL_CPU,
    DRIVER_RUSTICL,
    DRIVER_CLOVER,
};

enum driver driver_of(const struct identity *identity, const struct capabilities *capabilities);

static inline enum driver device_driver(const struct found_device *device)
{
    return driver_of(&device->identity, &device->capabilities);
}

/* The number that the driver's version begins with, or NaN. For Intel's GPU driver on Linux that is
 * the year and the week, as in 25.40. */
double driver_release(const struct identity *identity);
