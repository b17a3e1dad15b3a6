/* Enumeration of platforms and their devices. */
#include "platform.h"

#include "answer.h"
#include "driver.h"
#include "faults.h"

cl_int sim_clIcdGetPlatformIDsKHR(cl_uint capacity, cl_platform_id *platforms, cl_uint *count)
{
    if (CALL_FAILS(NULL))
        return CL_OUT_OF_RESOURCES;
    struct driver *driver = driver_get();
    cl_uint found = 0;
    for (size_t i = 0; i < driver->config.platform_count; i++) {
        const int listings = driver->config.platforms[i].listed_twice ? 2 : 1;
        for (int listing = 0; listing < listings; listing++, found++) {
            if (platforms && found < capacity)
                platforms[found] = &driver->platforms[i];
        }
    }
    if (count)
        *count = found;
    return CL_SUCCESS;
}

cl_int sim_clGetPlatformInfo(cl_platform_id platform, cl_platform_info name, size_t capacity,
                             void *value, size_t *size)
{
    if (CALL_FAILS(NULL))
        return CL_OUT_OF_RESOURCES;
    const struct query query = {capacity, value, size};
    switch (name) {
    case CL_PLATFORM_NAME:
        return answer_text(query, &platform->config->name);
    case CL_PLATFORM_VENDOR:
        return answer_text(query, &platform->config->vendor);
    case CL_PLATFORM_VERSION:
        return answer_text(query, &platform->config->version);
    case CL_PLATFORM_NUMERIC_VERSION:
        return answer_uint(query, CL_MAKE_VERSION(3, 0, 0));
    case CL_PLATFORM_PROFILE:
        return answer_string(query, "FULL_PROFILE");
    case CL_PLATFORM_EXTENSIONS:
        return answer_string(query, "cl_khr_icd " SIMULATED_EXTENSION);
    case CL_PLATFORM_ICD_SUFFIX_KHR:
        return answer_string(query, "SIM");
    case CL_PLATFORM_HOST_TIMER_RESOLUTION:
        return answer_ulong(query, 0);
    default:
        return CL_INVALID_VALUE;
    }
}

cl_device_type device_type_bits(cl_device_id device)
{
    static const cl_device_type bits[] = {
        [TYPE_GPU] = CL_DEVICE_TYPE_GPU,
        [TYPE_CPU] = CL_DEVICE_TYPE_CPU,
        [TYPE_ACCELERATOR] = CL_DEVICE_TYPE_ACCELERATOR,
    };
    return bits[device->config->type];
}

cl_uint platform_find_devices(cl_platform_id platform, cl_device_type type, cl_uint capacity,
                              cl_device_id *devices)
{
    struct driver *driver = driver_get();
    cl_uint found = 0;
    for (size_t i = 0; i < driver->config.device_count; i++) {
        cl_device_id device = &driver->devices[i];
        const cl_device_type bits = device_type_bits(device) | (found ? 0 : CL_DEVICE_TYPE_DEFAULT);
        if (device->platform != platform || !(bits & type))
            continue;
        if (devices && found < capacity)
            devices[found] = device;
        found++;
    }
    return found;
}

cl_int sim_clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint capacity,
                          cl_device_id *devices, cl_uint *count)
{
    if (CALL_FAILS(NULL))
        return CL_OUT_OF_RESOURCES;
    if (devices ? capacity == 0 : !count)
        return CL_INVALID_VALUE;
    const cl_uint found = platform_find_devices(platform, type, capacity, devices);
    const enum count_fault fault = found ? COUNT_WRITTEN : platform->config->unwritten_count;
    if (count && fault == COUNT_WRITTEN)
        *count = found;
    return found || fault == COUNT_UNWRITTEN_SUCCESS ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}
