#include "model/settings.h"

#include <string.h>

#include "base/os/machine.h"
#include "base/os/process.h"
#include "base/string.h"
#include "base/utf8.h"

#define AFFINITY_KEY "cpu_affinity"
#define NAME_LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_"

enum { LONGEST_NAME = 64 };

/* These only make devices visible. */
#define CHOOSERS                                                                     \
    "ROCR_VISIBLE_DEVICES,GPU_DEVICE_ORDINAL,ZE_AFFINITY_MASK,NEO_ZE_AFFINITY_MASK," \
    "NEO_OCL_ZE_AFFINITY_MASK,CUDA_VISIBLE_DEVICES,POCL_DEVICES,RUSTICL_ENABLE,LP_CL"

/* Intel's GPU driver reads each of its keys with either prefix too. */
#define INTEL_KEY(name) name ",NEO_" name ",NEO_OCL_" name ","

/* clang-format off */
static const char variables[] =
    "AMD_DIRECT_DISPATCH,GPU_MAX_HW_QUEUES,ROC_ACTIVE_WAIT_TIMEOUT,HSA_ENABLE_INTERRUPT,"
    "HSA_ENABLE_SDMA,HIP_FORCE_DEV_KERNARG,HIP_LAUNCH_BLOCKING,AMD_SERIALIZE_KERNEL,"
    "AMD_COMGR_CACHE,AMD_OPT_FLUSH,AMD_OCL_WAIT_COMMAND,"
    "NEOReadDebugKeys,NEO_CACHE_PERSISTENT,"
    INTEL_KEY("EnableDirectSubmission") INTEL_KEY("CsrDispatchMode")
    INTEL_KEY("DirectSubmissionControllerTimeout") INTEL_KEY("OverrideEnableKmdNotify")
    INTEL_KEY("EnableLEO") INTEL_KEY("ZEX_NUMBER_OF_CCS")
    "DPCPP_CPU_NUM_CUS,DPCPP_CPU_CU_AFFINITY,DPCPP_CPU_SCHEDULE,"
    "CUDA_CACHE_DISABLE,CUDA_DEVICE_MAX_CONNECTIONS,"
    "POCL_AFFINITY,POCL_KERNEL_CACHE,POCL_MAX_PTHREAD_COUNT,POCL_CPU_MAX_CU_COUNT,"
    "MESA_SHADER_CACHE_DISABLE,OPENCL_LAYERS," CHOOSERS;
/* clang-format on */

bool settings_has_variable(const char *name)
{
    return string_list_has(variables, ',', name);
}

bool settings_only_choose_devices(const char *assignment)
{
    char name[LONGEST_NAME];
    return string_next_item(&assignment, '=', name, sizeof name) &&
           string_list_has(CHOOSERS, ',', name);
}

bool is_variable_name(const char *name)
{
    return *name && name[strspn(name, NAME_LETTERS)] == '\0';
}

struct strings settings_as_variables(struct arena *arena, const struct properties *settings)
{
    struct strings changes = {0};
    FOR_EACH (const struct property, setting, settings)
        if (setting->kind == PROPERTY_TEXT && setting->text && is_variable_name(setting->key) &&
            !string_list_has(AFFINITY_KEY "," GPU_SCHEDULING_KEY, ',', setting->key))
            LIST_PUSH(arena, &changes, arena_format(arena, "%s=%s", setting->key, setting->text));
    return changes;
}

struct properties settings_collect(struct arena *arena, const struct identity *device)
{
    struct properties settings = {0};
    char name[LONGEST_NAME];
    for (const char *rest = variables; string_next_item(&rest, ',', name, sizeof name);) {
        const char *value = environment_get(arena, name);
        if (value)
            properties_set_text(arena, &settings, arena_copy(arena, name),
                                utf8_clean(arena, value));
    }
    properties_set_text(arena, &settings, AFFINITY_KEY, machine_affinity(arena));
    properties_set_number(arena, &settings, "numa_node", machine_numa_node());
    if (device->pci)
        properties_set_number(arena, &settings, "device_numa_node",
                              machine_pci_numa_node(device->pci));
    const char *scheduling = adapter_gpu_scheduling(NULL, device->pci);
    if (scheduling)
        properties_set_text(arena, &settings, GPU_SCHEDULING_KEY, scheduling);
    return settings;
}
