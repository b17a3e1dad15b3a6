/* Contexts, of one device or two. */
#include "answer.h"
#include "burdens.h"
#include "driver.h"
#include "faults.h"
#include "host_time.h"
#include "platform.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>

typedef void (*error_listener)(const char *, const void *, size_t, void *);

/* The lock lasts as long as the process. */
static bool claim_device(const struct text *lock_path)
{
    static int lock = -1;
    if (lock_path->length == 0)
        return true;

    if (lock < 0)
        lock = open(lock_path->bytes, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    return lock >= 0 && flock(lock, LOCK_EX | LOCK_NB) == 0;
}

static cl_context create_context(cl_device_id device, cl_int *status)
{
    if (!claim_device(&device->config->exclusive))
        return not_created(CL_DEVICE_NOT_AVAILABLE, status);

    cl_context context = calloc(1, sizeof *context);
    if (!context)
        return not_created(CL_OUT_OF_HOST_MEMORY, status);
    object_init(&context->object, device);
    burdens_join_device(device);
    host_spend(device->config->context);
    return created(context, status);
}

cl_context sim_clCreateContext(const cl_context_properties *properties, cl_uint device_count,
                               const cl_device_id *devices, error_listener listener,
                               void *listener_data, cl_int *status)
{
    (void)properties;
    (void)listener;
    (void)listener_data;
    cl_device_id device = devices && (device_count == 1 || device_count == 2) ? devices[0] : NULL;
    if (CALL_FAILS(device))
        return not_created(CL_OUT_OF_RESOURCES, status);
    if (!device)
        return not_created(CL_INVALID_VALUE, status);

    cl_context context = create_context(device, status);
    if (context && device_count == 2)
        context->second_device = devices[1];
    return context;
}

static cl_platform_id named_platform(const cl_context_properties *properties)
{
    for (; properties && properties[0]; properties += 2) {
        if (properties[0] == CL_CONTEXT_PLATFORM)
            return (cl_platform_id)properties[1]; /* NOLINT(performance-no-int-to-ptr) */
    }
    return &driver_get()->platforms[0];
}

cl_context sim_clCreateContextFromType(const cl_context_properties *properties, cl_device_type type,
                                       error_listener listener, void *listener_data, cl_int *status)
{
    (void)listener;
    (void)listener_data;
    cl_device_id device = NULL;
    platform_find_devices(named_platform(properties), type, 1, &device);
    if (CALL_FAILS(device))
        return not_created(CL_OUT_OF_RESOURCES, status);
    return device ? create_context(device, status) : not_created(CL_DEVICE_NOT_FOUND, status);
}

void context_release(cl_context context)
{
    if (object_drop(&context->object))
        free(context);
}

cl_int sim_clRetainContext(cl_context context)
{
    if (CALL_FAILS(context->object.device))
        return CL_OUT_OF_RESOURCES;
    object_retain(&context->object);
    return CL_SUCCESS;
}

cl_int sim_clReleaseContext(cl_context context)
{
    if (CALL_FAILS(context->object.device))
        return CL_OUT_OF_RESOURCES;
    context_release(context);
    return CL_SUCCESS;
}

cl_int sim_clGetContextInfo(cl_context context, cl_context_info name, size_t capacity, void *value,
                            size_t *size)
{
    if (CALL_FAILS(context->object.device))
        return CL_OUT_OF_RESOURCES;
    const struct query query = {capacity, value, size};
    switch (name) {
    case CL_CONTEXT_REFERENCE_COUNT:
        return answer_uint(query, context->object.references);
    case CL_CONTEXT_NUM_DEVICES:
        return answer_uint(query, 1);
    case CL_CONTEXT_DEVICES:
        return answer_pointer(query, context->object.device);
    case CL_CONTEXT_PROPERTIES:
        return answer_bytes(query, "", 0);
    default:
        return CL_INVALID_VALUE;
    }
}
