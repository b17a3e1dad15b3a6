#include "model/driver.h"

#include <math.h>

#include "base/number.h"
#include "base/string.h"

enum driver driver_of(const struct identity *identity, const struct capabilities *capabilities)
{
    /* PoCL and Mesa give the hardware's vendor for the device's, so the platform comes first. */
    const bool is_cpu = string_equal(identity->type, "cpu");
    if (string_equal(identity->platform, "Portable Computing Language"))
        return is_cpu ? DRIVER_POCL_CPU : DRIVER_OTHER;
    if (string_equal(identity->platform, "rusticl"))
        return DRIVER_RUSTICL;
    if (string_equal(identity->platform, "Clover"))
        return DRIVER_CLOVER;

    if (capabilities->vendor_id == VENDOR_INTEL)
        return is_cpu ? DRIVER_INTEL_CPU : DRIVER_INTEL_GPU;
    if (capabilities->vendor_id == VENDOR_NVIDIA)
        return DRIVER_NVIDIA;
    if (capabilities->vendor_id != VENDOR_AMD || is_cpu)
        return DRIVER_OTHER;

    /* As in "3617.0 (PAL,LC)". */
    const bool is_pal = string_contains_any_case(identity->driver_version, "(PAL");
    return is_pal ? DRIVER_AMD_PAL : DRIVER_AMD_ROCM;
}

double driver_release(const struct identity *identity)
{
    const char *version = string_or(identity->driver_version, "");
    double release = 0;
    return number_scan(&version, &release) ? release : (double)NAN;
}
