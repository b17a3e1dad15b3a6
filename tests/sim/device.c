/* What a device says about itself. */
#include "answer.h"
#include "faults.h"
#include "host_memory.h"
#include "platform.h"

#include <stdio.h>

/* Queries that some versions of the headers lack. */
enum {
    QUERY_KERNEL_CLOCK_CAPABILITIES = 0x1076,
    QUERY_NVIDIA_BUS = 0x4008,
    QUERY_NVIDIA_SLOT = 0x4009,
    QUERY_NVIDIA_DOMAIN = 0x400A,
};

static bool has_pci_query(const struct device_config *config, enum pci_query kind)
{
    return config->pci.is_set && config->pci_query == kind;
}

static cl_int answer_extensions(struct query query, const struct device_config *config)
{
    const bool has_amd_queries = has_pci_query(config, PCI_AMD) || config->board_name.length > 0;
    char list[512];
    (void)snprintf(list, sizeof list, SIMULATED_EXTENSION "%s%s%s%s%s%s%s%s%s",
                   has_usm(config) ? " cl_intel_unified_shared_memory" : "",
                   config->host_memory == MEMORY_NVIDIA ? " cl_nv_create_buffer" : "",
                   config->uuid.is_set ? " cl_khr_device_uuid" : "",
                   has_pci_query(config, PCI_KHR) ? " cl_khr_pci_bus_info" : "",
                   has_amd_queries ? " cl_amd_device_attribute_query" : "",
                   has_pci_query(config, PCI_NVIDIA) ? " cl_nv_device_attribute_query" : "",
                   config->priority_hints ? " cl_khr_priority_hints" : "",
                   config->throttle_hints ? " cl_khr_throttle_hints" : "",
                   config->clock == KERNEL_CLOCK_KHR ? " cl_khr_kernel_clock" : "");
    return answer_string(query, list);
}

static cl_int answer_uuid_query(struct query query, const struct uuid *uuid, cl_device_info name)
{
    static const unsigned char driver_uuid[CL_UUID_SIZE_KHR] = "simulated";
    switch (name) {
    case CL_DEVICE_UUID_KHR:
        return answer_bytes(query, uuid->bytes, sizeof uuid->bytes);
    case CL_DRIVER_UUID_KHR:
        return answer_bytes(query, driver_uuid, sizeof driver_uuid);
    default:
        return answer_uint(query, CL_FALSE);
    }
}

static cl_int answer_amd_topology(struct query query, const struct pci_address *pci)
{
    enum { TOPOLOGY_IS_PCIE = 1 };
    const struct {
        cl_uint type;
        cl_uchar unused[17], bus, device, function;
    } topology = {
        TOPOLOGY_IS_PCIE, {0}, (cl_uchar)pci->bus, (cl_uchar)pci->device, (cl_uchar)pci->function};
    return answer_bytes(query, &topology, sizeof topology);
}

static cl_int answer_nvidia_query(struct query query, const struct pci_address *pci,
                                  cl_device_info name)
{
    switch (name) {
    case QUERY_NVIDIA_BUS:
        return answer_uint(query, pci->bus);
    case QUERY_NVIDIA_SLOT:
        return answer_uint(query, pci->device << 3 | pci->function);
    case QUERY_NVIDIA_DOMAIN:
        return answer_uint(query, pci->domain);
    case CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV:
        return answer_uint(query, CL_FALSE);
    default:
        return CL_INVALID_VALUE;
    }
}

static cl_int answer_extension_query(struct query query, const struct device_config *config,
                                     cl_device_info name)
{
    enum { CLOCK_SCOPE_DEVICE = 1 };
    const struct pci_address *pci = &config->pci;
    const cl_uint bus_info[] = {pci->domain, pci->bus, pci->device, pci->function};

    if (config->uuid.is_set && name >= CL_DEVICE_UUID_KHR && name <= CL_DEVICE_LUID_VALID_KHR)
        return answer_uuid_query(query, &config->uuid, name);
    if (name == CL_DEVICE_BOARD_NAME_AMD && config->board_name.length > 0)
        return answer_text(query, &config->board_name);
    if (name == QUERY_KERNEL_CLOCK_CAPABILITIES && config->clock == KERNEL_CLOCK_KHR)
        return answer_ulong(query, CLOCK_SCOPE_DEVICE);
    if (name == CL_DEVICE_PCI_BUS_INFO_KHR && has_pci_query(config, PCI_KHR))
        return answer_bytes(query, bus_info, sizeof bus_info);
    if (name == CL_DEVICE_TOPOLOGY_AMD && has_pci_query(config, PCI_AMD))
        return answer_amd_topology(query, pci);
    if (has_pci_query(config, PCI_NVIDIA))
        return answer_nvidia_query(query, pci, name);
    return CL_INVALID_VALUE;
}

static cl_int answer_capability(struct query query, const struct device_config *config,
                                cl_device_info name)
{
    const size_t group_size = (size_t)config->max_group_size;
    const size_t item_sizes[] = {group_size, group_size, group_size};
    const cl_ulong ordering = config->out_of_order ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0;
    switch (name) {
    case CL_DEVICE_MAX_WORK_GROUP_SIZE:
        return answer_size(query, group_size);
    case CL_DEVICE_MAX_PARAMETER_SIZE:
        return answer_size(query, (size_t)config->max_argument_bytes);
    case CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS:
        return answer_uint(query, 3);
    case CL_DEVICE_MAX_WORK_ITEM_SIZES:
        return answer_bytes(query, item_sizes, sizeof item_sizes);
    case CL_DEVICE_QUEUE_ON_HOST_PROPERTIES:
        return answer_ulong(query, CL_QUEUE_PROFILING_ENABLE | ordering);
    case CL_DEVICE_PROFILING_TIMER_RESOLUTION:
        return answer_size(query, (size_t)config->resolution);
    case CL_DEVICE_AVAILABLE:
    case CL_DEVICE_COMPILER_AVAILABLE:
    case CL_DEVICE_LINKER_AVAILABLE:
    case CL_DEVICE_ENDIAN_LITTLE:
        return answer_uint(query, CL_TRUE);
    case CL_DEVICE_IMAGE_SUPPORT:
    case CL_DEVICE_HOST_UNIFIED_MEMORY:
    case CL_DEVICE_ERROR_CORRECTION_SUPPORT:
        return answer_uint(query, CL_FALSE);
    case CL_DEVICE_MAX_COMPUTE_UNITS:
        return answer_uint(query, 16);
    case CL_DEVICE_MAX_CLOCK_FREQUENCY:
        return answer_uint(query, 1000);
    case CL_DEVICE_ADDRESS_BITS:
        return answer_uint(query, 64);
    case CL_DEVICE_GLOBAL_MEM_SIZE:
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE:
        return answer_ulong(query, UINT64_C(1) << 30);
    case CL_DEVICE_LOCAL_MEM_SIZE:
        return answer_ulong(query, UINT64_C(1) << 16);
    case CL_DEVICE_SVM_CAPABILITIES:
        return answer_ulong(query,
                            CL_DEVICE_SVM_COARSE_GRAIN_BUFFER |
                                (has_fine_grain_svm(config) ? CL_DEVICE_SVM_FINE_GRAIN_BUFFER : 0));
    case CL_DEVICE_EXECUTION_CAPABILITIES:
        return answer_ulong(query, CL_EXEC_KERNEL);
    default:
        return answer_extension_query(query, config, name);
    }
}

/* This driver's own query, for tests of leaks. */
enum { QUERY_LIVE_OBJECTS = 0x7F00 };

cl_int sim_clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t capacity, void *value,
                           size_t *size)
{
    if (CALL_FAILS(device))
        return CL_OUT_OF_RESOURCES;
    const struct query query = {capacity, value, size};
    const struct device_config *config = device->config;
    switch (name) {
    case QUERY_LIVE_OBJECTS:
        return answer_uint(query, device->live_object_count);
    case CL_DEVICE_NAME:
        return answer_text(query, &config->name);
    case CL_DEVICE_VENDOR:
        return answer_text(query, &config->vendor);
    case CL_DEVICE_VENDOR_ID:
        return answer_uint(query, (cl_uint)config->vendor_id);
    case CL_DEVICE_TYPE:
        return answer_ulong(query, device_type_bits(device));
    case CL_DEVICE_VERSION:
        return answer_text(query, &config->version);
    case CL_DRIVER_VERSION:
        return answer_text(query, &config->driver_version);
    case CL_DEVICE_OPENCL_C_VERSION:
        return answer_string(query, "OpenCL C 1.2");
    case CL_DEVICE_PROFILE:
        return answer_string(query, "FULL_PROFILE");
    case CL_DEVICE_EXTENSIONS:
        return answer_extensions(query, config);
    case CL_DEVICE_PLATFORM:
        return answer_pointer(query, device->platform);
    case CL_DEVICE_PARENT_DEVICE:
        return answer_pointer(query, NULL);
    case CL_DEVICE_REFERENCE_COUNT:
        return answer_uint(query, 1);
    default:
        return answer_capability(query, config, name);
    }
}

cl_int sim_clRetainDevice(cl_device_id device)
{
    return CALL_FAILS(device) ? CL_OUT_OF_RESOURCES : CL_SUCCESS;
}

cl_int sim_clReleaseDevice(cl_device_id device)
{
    return CALL_FAILS(device) ? CL_OUT_OF_RESOURCES : CL_SUCCESS;
}

/* The two timers are optional in OpenCL 3.0, and this is how a driver declines them. */
cl_int sim_clGetDeviceAndHostTimer(cl_device_id device, cl_ulong *device_ns, cl_ulong *host_ns)
{
    (void)device_ns;
    (void)host_ns;
    return CALL_FAILS(device) ? CL_OUT_OF_RESOURCES : CL_INVALID_OPERATION;
}

cl_int sim_clGetHostTimer(cl_device_id device, cl_ulong *host_ns)
{
    (void)host_ns;
    return CALL_FAILS(device) ? CL_OUT_OF_RESOURCES : CL_INVALID_OPERATION;
}
