/* Asks a driver who a platform or a device is, and what the device can do. */
#include "device/opencl.h"

#include <string.h>

#include "base/os/machine.h"
#include "base/os/process.h"
#include "base/string.h"
#include "base/text.h"
#include "base/utf8.h"
#include "model/settings.h"

/* Queries of extensions, which not every cl_ext.h has. */
enum {
    QUERY_UUID = 0x106A,
    QUERY_LUID_VALID = 0x106C,
    QUERY_LUID = 0x106D,
    QUERY_KERNEL_CLOCK = 0x1076,
    QUERY_PCI_BUS_INFO = 0x410F,
    QUERY_AMD_TOPOLOGY = 0x4037,
    QUERY_AMD_BOARD_NAME = 0x4038,
    QUERY_NVIDIA_KERNEL_TIMEOUT = 0x4005,
    QUERY_NVIDIA_PCI_BUS = 0x4008,
    QUERY_NVIDIA_PCI_SLOT = 0x4009,
    QUERY_NVIDIA_PCI_DOMAIN = 0x400A,
};

/* A device, or else a platform. */
struct query_target {
    struct arena *arena;
    struct error *error;
    cl_platform_id platform;
    cl_device_id device;
    const char *extensions;
};

static MUST_CHECK bool query(const struct query_target *target, cl_uint name, size_t size,
                             void *value, size_t *size_needed)
{
    if (target->device)
        return CL_CALL(target->error, clGetDeviceInfo, target->device, name, size, value,
                       size_needed);
    return CL_CALL(target->error, clGetPlatformInfo, target->platform, name, size, value,
                   size_needed);
}

static MUST_CHECK bool query_text(const struct query_target *target, cl_uint name,
                                  const char **text)
{
    size_t size = 0;
    TRY(query(target, name, 0, NULL, &size));
    char *bytes = arena_alloc(target->arena, size + 1, 1);
    if (!bytes)
        return FAIL_MEMORY(target->error);

    if (size > 0)
        TRY(query(target, name, size, bytes, NULL));
    *text = utf8_clean(target->arena, bytes);
    return true;
}

static bool has_extension(const struct query_target *target, const char *extension)
{
    return string_list_has(target->extensions, ' ', extension);
}

/* A driver that lists an extension and then refuses its query is taken not to have it. */
static bool query_extension(const struct query_target *target, const char *extension, cl_uint name,
                            size_t size, void *value)
{
    return has_extension(target, extension) && query(target, name, size, value, NULL);
}

/* Every object of an installable driver starts with a pointer to its table of functions. */
static const char *find_library(const struct query_target *platform)
{
    enum { GET_PLATFORM_INFO_SLOT = 1 };
    const void *const *functions = NULL;
    if (has_extension(platform, "cl_khr_icd"))
        memcpy(&functions, (const void *)platform->platform, sizeof functions);
    return functions ? library_path(platform->arena, functions[GET_PLATFORM_INFO_SLOT]) : NULL;
}

bool describe_platform(struct arena *arena, cl_platform_id handle, struct platform *platform,
                       struct error *error)
{
    struct query_target target = {.arena = arena, .error = error, .platform = handle};
    shape_clear(&platform_shape, platform);
    TRY(query_text(&target, CL_PLATFORM_NAME, &platform->name));
    TRY(query_text(&target, CL_PLATFORM_VENDOR, &platform->vendor));
    TRY(query_text(&target, CL_PLATFORM_VERSION, &platform->version));
    TRY(query_text(&target, CL_PLATFORM_EXTENSIONS, &target.extensions));
    platform->library = find_library(&target);
    return arena_check(arena, error);
}

static const char *find_uuid(const struct query_target *device)
{
    unsigned char bytes[16] = {0};
    if (!query_extension(device, "cl_khr_device_uuid", QUERY_UUID, sizeof bytes, bytes) ||
        memcmp(bytes, (unsigned char[sizeof bytes]){0}, sizeof bytes) == 0)
        return NULL;

    struct text uuid = {0};
    for (size_t i = 0; i < sizeof bytes; i++)
        text_format(&uuid, "%s%02x", i == 4 || i == 6 || i == 8 || i == 10 ? "-" : "", bytes[i]);
    return text_move_to_arena(&uuid, device->arena);
}

struct pci_address {
    cl_uint domain;
    cl_uint bus;
    cl_uint device;
    cl_uint function;
};

/* The topology has no domain. */
static const char *find_amd_pci(const struct query_target *device)
{
    enum { TOPOLOGY_IS_PCI = 1 };
    struct {
        cl_uint type;
        cl_uchar unused[17];
        cl_uchar bus;
        cl_uchar device;
        cl_uchar function;
    } topology = {0};
    if (!query_extension(device, "cl_amd_device_attribute_query", QUERY_AMD_TOPOLOGY,
                         sizeof topology, &topology) ||
        topology.type != TOPOLOGY_IS_PCI)
        return NULL;

    const char *without_domain = arena_format(device->arena, "%02x:%02x.%x", topology.bus,
                                              topology.device, topology.function);
    return machine_amd_pci_address(device->arena, without_domain);
}

static bool find_nvidia_pci(const struct query_target *device, struct pci_address *address)
{
    cl_uint slot = 0;
    if (!query_extension(device, "cl_nv_device_attribute_query", QUERY_NVIDIA_PCI_BUS,
                         sizeof address->bus, &address->bus) ||
        !query(device, QUERY_NVIDIA_PCI_SLOT, sizeof slot, &slot, NULL))
        return false;

    if (!query(device, QUERY_NVIDIA_PCI_DOMAIN, sizeof address->domain, &address->domain, NULL))
        address->domain = 0;
    address->device = slot >> 3;
    address->function = slot & 7;
    return true;
}

static const char *find_pci(const struct query_target *device)
{
    struct pci_address address = {0};
    if (!query_extension(device, "cl_khr_pci_bus_info", QUERY_PCI_BUS_INFO, sizeof address,
                         &address) &&
        !find_nvidia_pci(device, &address))
        return find_amd_pci(device);
    return arena_format(device->arena, "%04x:%02x:%02x.%x", address.domain, address.bus,
                        address.device, address.function);
}

static const char *type_name(cl_device_type type)
{
    if (type & CL_DEVICE_TYPE_CPU)
        return "cpu";
    if (type & CL_DEVICE_TYPE_GPU)
        return "gpu";
    return type & CL_DEVICE_TYPE_ACCELERATOR ? "accelerator" : "other";
}

static MUST_CHECK bool read_identity(const struct query_target *device, struct identity *identity)
{
    cl_device_type type = 0;
    TRY(query(device, CL_DEVICE_TYPE, sizeof type, &type, NULL));
    TRY(query_text(device, CL_DEVICE_NAME, &identity->name));
    TRY(query_text(device, CL_DEVICE_VENDOR, &identity->vendor));
    TRY(query_text(device, CL_DEVICE_VERSION, &identity->opencl_version));
    TRY(query_text(device, CL_DRIVER_VERSION, &identity->driver_version));

    const char *board = "";
    if (has_extension(device, "cl_amd_device_attribute_query") &&
        query_text(device, QUERY_AMD_BOARD_NAME, &board) && *board) {
        identity->chip = identity->name;
        identity->name = board;
    }

    identity->type = type_name(type);
    identity->uuid = find_uuid(device);
    identity->pci = find_pci(device);
    identity->simulated = has_extension(device, "cl_cllatency_simulated");
    return true;
}

static MUST_CHECK bool read_capabilities(const struct query_target *device,
                                         struct capabilities *capabilities)
{
    enum { CLOCK_OF_DEVICE_SCOPE = 1 };
    cl_uint vendor_id = 0;
    cl_ulong buffer_bytes = 0;
    size_t resolution_ns = 0;
    cl_command_queue_properties queues = 0;
    cl_bitfield clocks = 0;
    cl_bool has_timeout = CL_FALSE;

    TRY(query(device, CL_DEVICE_VENDOR_ID, sizeof vendor_id, &vendor_id, NULL));
    TRY(query(device, CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof(size_t), &capabilities->max_group_size,
              NULL));
    TRY(query(device, CL_DEVICE_MAX_PARAMETER_SIZE, sizeof(size_t),
              &capabilities->max_argument_bytes, NULL));
    TRY(query(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof buffer_bytes, &buffer_bytes, NULL));
    TRY(query(device, CL_DEVICE_PROFILING_TIMER_RESOLUTION, sizeof resolution_ns, &resolution_ns,
              NULL));
    TRY(query(device, CL_DEVICE_QUEUE_PROPERTIES, sizeof queues, &queues, NULL));

    const cl_ulong exact_in_json = (cl_ulong)1 << 52;
    capabilities->vendor_id = vendor_id;
    capabilities->max_buffer_bytes =
        (size_t)(buffer_bytes < exact_in_json ? buffer_bytes : exact_in_json);
    capabilities->timer_resolution_ns = (double)resolution_ns;
    capabilities->out_of_order = (queues & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0;
    capabilities->priority_hints = has_extension(device, "cl_khr_priority_hints");

    capabilities->kernel_clock = query_extension(device, "cl_khr_kernel_clock", QUERY_KERNEL_CLOCK,
                                                 sizeof clocks, &clocks) &&
                                 (clocks & CLOCK_OF_DEVICE_SCOPE);
    if (query_extension(device, "cl_nv_device_attribute_query", QUERY_NVIDIA_KERNEL_TIMEOUT,
                        sizeof has_timeout, &has_timeout))
        capabilities->kernel_timeout = has_timeout ? 1 : 0;
    return true;
}

bool describe_device(struct arena *arena, cl_device_id handle, struct found_device *device,
                     struct platform *platform, struct error *error)
{
    struct query_target target = {.arena = arena, .error = error, .device = handle};
    shape_clear(&found_device_shape, device);
    TRY(query(&target, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &target.platform, NULL));
    TRY(describe_platform(arena, target.platform, platform, error));
    TRY(query_text(&target, CL_DEVICE_EXTENSIONS, &target.extensions));

    TRY(read_identity(&target, &device->identity));
    TRY(read_capabilities(&target, &device->capabilities));
    device->identity.platform = platform->name;
    device->identity.driver_library = platform->library;
    return arena_check(arena, error);
}

bool describe_extension(struct arena *arena, cl_device_id handle, const char *extension,
                        bool *is_listed, struct error *error)
{
    struct query_target target = {.arena = arena, .error = error, .device = handle};
    TRY(query_text(&target, CL_DEVICE_EXTENSIONS, &target.extensions));
    *is_listed = has_extension(&target, extension);
    return true;
}

static bool find_luid(const struct query_target *device, unsigned char luid[LUID_SIZE])
{
    cl_bool is_valid = CL_FALSE;
    return query_extension(device, "cl_khr_device_uuid", QUERY_LUID_VALID, sizeof is_valid,
                           &is_valid) &&
           is_valid && query(device, QUERY_LUID, LUID_SIZE, luid, NULL);
}

bool describe_adapter(struct arena *arena, cl_device_id handle, struct properties *settings,
                      struct error *error)
{
    struct query_target target = {.arena = arena, .error = error, .device = handle};
    unsigned char luid[LUID_SIZE] = {0};
    TRY(query_text(&target, CL_DEVICE_EXTENSIONS, &target.extensions));

    const char *scheduling =
        adapter_gpu_scheduling(find_luid(&target, luid) ? luid : NULL, find_pci(&target));
    if (scheduling)
        properties_set_text(arena, settings, GPU_SCHEDULING_KEY, scheduling);
    return arena_check(arena, error);
}
