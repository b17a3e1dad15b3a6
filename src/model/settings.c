#include "model/settings.h"

#include "base/os/adapter.h"
#include "base/os/environment.h"
#include "base/os/machine.h"
#include "base/string.h"
#include "base/utf8.h"

static const char *const variables[] = {
    "AMD_DIRECT_DISPATCH",
    "GPU_MAX_HW_QUEUES",
    "ROC_ACTIVE_WAIT_TIMEOUT",
    "HSA_ENABLE_INTERRUPT",
    "HSA_ENABLE_SDMA",
    "HIP_FORCE_DEV_KERNARG",
    "HIP_LAUNCH_BLOCKING",
    "AMD_SERIALIZE_KERNEL",
    "AMD_COMGR_CACHE",
    "NEOReadDebugKeys",
    "EnableDirectSubmission",
    "CsrDispatchMode",
    "DirectSubmissionControllerTimeout",
    "OverrideEnableKmdNotify",
    "NEO_CACHE_PERSISTENT",
    "DPCPP_CPU_NUM_CUS",
    "DPCPP_CPU_CU_AFFINITY",
    "DPCPP_CPU_SCHEDULE",
    "CUDA_VISIBLE_DEVICES",
    "CUDA_CACHE_DISABLE",
    "CUDA_DEVICE_MAX_CONNECTIONS",
    "POCL_DEVICES",
    "POCL_AFFINITY",
    "POCL_KERNEL_CACHE",
    "POCL_MAX_PTHREAD_COUNT",
    "POCL_CPU_MAX_CU_COUNT",
    "RUSTICL_ENABLE",
    "LP_CL",
    "MESA_SHADER_CACHE_DISABLE",
    "OPENCL_LAYERS",
};

bool settings_has_variable(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        if (string_equal(variables[i], name))
            return true;
    return false;
}

struct properties settings_collect(struct arena *arena, const struct identity *device)
{
    struct properties settings = {0};
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        const char *value = environment_get(arena, variables[i]);
        if (value)
            properties_set_text(arena, &settings, variables[i], utf8_clean(arena, value));
    }
    properties_set_text(arena, &settings, "cpu_affinity", machine_affinity(arena));
    properties_set_number(arena, &settings, "numa_node", machine_numa_node());
    if (device->pci)
        properties_set_number(arena, &settings, "device_numa_node",
                              machine_pci_numa_node(device->pci));
    const char *scheduling = adapter_gpu_scheduling(NULL, device->pci);
    if (scheduling)
        properties_set_text(arena, &settings, GPU_SCHEDULING_KEY, scheduling);
    return settings;
}
