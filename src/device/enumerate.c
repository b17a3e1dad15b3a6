/* Lists the platforms and devices that the loader offers to this process. */
#include "device/opencl.h"

#include "base/string.h"

enum { NO_DRIVER_INSTALLED = -1001, MOST_HANDLES = 256 };

static MUST_CHECK bool read_devices(struct arena *arena, cl_platform_id platform,
                                    struct device_handles *all_handles,
                                    struct found_devices *devices, struct error *error)
{
    cl_device_id handles[MOST_HANDLES] = {0};
    cl_uint count = 0; /* Some drivers leave it unwritten when they have no device. */
    const cl_int status =
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MOST_HANDLES, handles, &count);
    if (status == CL_DEVICE_NOT_FOUND)
        return true;
    TRY(opencl_check(error, "clGetDeviceIDs", status));

    for (cl_uint i = 0; i < count && i < MOST_HANDLES && handles[i]; i++) {
        struct found_device device;
        struct platform known_already;
        TRY(describe_device(arena, handles[i], &device, &known_already, error));

        device.handle_index = all_handles->count;
        if (!list_reserve(arena, all_handles, sizeof(cl_device_id), 1))
            return FAIL_MEMORY(error);
        all_handles->items[all_handles->count++] = handles[i];
        LIST_PUSH(arena, devices, device);
    }
    return true;
}

static void add_platform(struct arena *arena, cl_platform_id handle, struct inventory *inventory,
                         struct device_handles *handles)
{
    struct platform platform;
    struct found_devices devices = {0};
    struct error error;
    if (!describe_platform(arena, handle, &platform, &error) ||
        !read_devices(arena, handle, handles, &devices, &error)) {
        platform.status = PLATFORM_FAILED;
        platform.reason = arena_copy(arena, error.message);
    } else if (devices.count == 0) {
        platform.status = PLATFORM_EMPTY;
    }

    platform.device_count = devices.count;
    inventory_add(arena, inventory, platform, devices.items);
}

bool enumerate_devices(struct arena *arena, struct inventory *inventory,
                       struct device_handles *handles, struct error *error)
{
    cl_platform_id platforms[MOST_HANDLES] = {0};
    cl_uint count = 0;
    const cl_int status = clGetPlatformIDs(MOST_HANDLES, platforms, &count);
    if (status == NO_DRIVER_INSTALLED)
        return true;
    TRY(opencl_check(error, "clGetPlatformIDs", status));

    for (cl_uint i = 0; i < count && i < MOST_HANDLES; i++)
        add_platform(arena, platforms[i], inventory, handles);
    return arena_check(arena, error);
}

bool enumerate_find(struct arena *arena, const struct identity *wanted, cl_device_id *handle,
                    struct error *error)
{
    struct inventory inventory = {0};
    struct device_handles handles = {0};
    TRY(enumerate_devices(arena, &inventory, &handles, error));
    inventory_finish(arena, &inventory);

    *handle = NULL;
    FOR_EACH (const struct found_device, device, &inventory.devices) {
        const struct identity *found = &device->identity;
        /* Twins are devices that differ only in their order. This process may see fewer of them,
         * when it loads one driver alone, so any will do if the wanted number is not there. */
        if (identity_same_device(found, wanted) &&
            string_equal(found->driver_library, wanted->driver_library) &&
            (!*handle || found->twin == wanted->twin) && handles.items)
            *handle = handles.items[device->handle_index];
    }
    if (*handle)
        return true;

    FOR_EACH (const struct platform, platform, &inventory.platforms)
        if (platform->status == PLATFORM_FAILED && string_equal(platform->name, wanted->platform))
            return FAIL(error, ERROR_DRIVER, "%s", platform->reason);
    return FAIL(error, ERROR_NO_DEVICE, "the driver no longer lists the device");
}
