#include "base/os/process.h"
#include "base/string.h"
#include "session/scan/internal.h"

enum driver {
    DRIVER_OTHER,
    DRIVER_AMD,
    DRIVER_INTEL_GPU,
    DRIVER_INTEL_CPU,
    DRIVER_NVIDIA,
    DRIVER_POCL
};

#define ONE_CORE "Kernels then run on one core, so one with real work takes longer."
#define PINNED "Threads that are tied to cores cannot make way for other programs."
#define UNSUPPORTED "Intel offers this key for experiments only, and may change it in any release."
#define DEBUG_KEYS "NEOReadDebugKeys=1"

/* Not those for debugging, for the caches of builds, or that choose another device. */
static const struct known_setting {
    enum driver driver;
    const char *name;
    const char *values;
    const char *caveat;
    const char *companion; /* A variable that must be set with it. */
} known[] = {
    {DRIVER_AMD, "AMD_DIRECT_DISPATCH", "0,1"},
    {DRIVER_AMD, "GPU_MAX_HW_QUEUES", "1", "Several queues then no longer run side by side."},
    {DRIVER_AMD, "ROC_ACTIVE_WAIT_TIMEOUT", "1000"},
    {DRIVER_AMD, "HSA_ENABLE_INTERRUPT", "0"},
    {DRIVER_AMD, "HSA_ENABLE_SDMA", "0", "Copies then use the compute units, and may be slower."},
    {DRIVER_AMD, "HIP_FORCE_DEV_KERNARG", "0,1"},
    {DRIVER_INTEL_GPU, "EnableDirectSubmission", "0,1", UNSUPPORTED, DEBUG_KEYS},
    {DRIVER_INTEL_GPU, "DirectSubmissionControllerTimeout", "500000", UNSUPPORTED, DEBUG_KEYS},
    {DRIVER_INTEL_GPU, "CsrDispatchMode", "1,4", UNSUPPORTED, DEBUG_KEYS}, /* Immediate, batched. */
    {DRIVER_INTEL_GPU, "OverrideEnableKmdNotify", "0,1", UNSUPPORTED, DEBUG_KEYS},
    {DRIVER_INTEL_CPU, "DPCPP_CPU_NUM_CUS", "1", ONE_CORE},
    {DRIVER_INTEL_CPU, "DPCPP_CPU_CU_AFFINITY", "close,spread,master", PINNED},
    {DRIVER_INTEL_CPU, "DPCPP_CPU_SCHEDULE", "dynamic,affinity,static"},
    {DRIVER_NVIDIA, "CUDA_DEVICE_MAX_CONNECTIONS", "1,32"},
    {DRIVER_POCL, "POCL_AFFINITY", "1", PINNED},
    /* PoCL 4 renamed it. */
    {DRIVER_POCL, "POCL_MAX_PTHREAD_COUNT", "1", ONE_CORE, "POCL_CPU_MAX_CU_COUNT=1"},
};

/* PoCL and Mesa give the hardware's vendor for the device's. */
static enum driver driver_of(const struct found_device *device)
{
    const char *platform = device->identity.platform;
    const bool is_cpu = string_equal(device->identity.type, "cpu");
    if (string_contains_any_case(platform, "Portable Computing Language"))
        return is_cpu ? DRIVER_POCL : DRIVER_OTHER;
    if (string_contains_any_case(platform, "rusticl") ||
        string_contains_any_case(platform, "Clover"))
        return DRIVER_OTHER;

    switch (device->capabilities.vendor_id) {
    case VENDOR_AMD:
        return is_cpu ? DRIVER_OTHER : DRIVER_AMD;
    case VENDOR_INTEL:
        return is_cpu ? DRIVER_INTEL_CPU : DRIVER_INTEL_GPU;
    case VENDOR_NVIDIA:
        return DRIVER_NVIDIA;
    default:
        return DRIVER_OTHER;
    }
}

static bool changes_something(struct arena *arena, const struct scan_variant *variant)
{
    FOR_EACH (const struct property, value, &variant->values)
        if (!string_equal(value->text, environment_get(arena, value->key)))
            return true;
    return false;
}

static void add_values(struct arena *arena, const struct known_setting *setting,
                       struct scan_variants *variants)
{
    char value[32];
    for (const char *rest = setting->values; string_next_item(&rest, ',', value, sizeof value);) {
        struct scan_variant variant = {.caveat = setting->caveat};
        variant_set_variable(arena, &variant, arena_format(arena, "%s=%s", setting->name, value));
        const char *name = variant.name;
        if (setting->companion)
            variant_set_variable(arena, &variant, setting->companion);
        variant.name = name;

        if (changes_something(arena, &variant))
            LIST_PUSH(arena, variants, variant);
    }

    if (environment_get(arena, setting->name)) {
        struct scan_variant variant = {0};
        variant_set_variable(arena, &variant, arena_format(arena, "%s=", setting->name));
        LIST_PUSH(arena, variants, variant);
    }
}

struct scan_variants known_settings(struct arena *arena, const struct found_device *device)
{
    struct scan_variants variants = {0};
    LIST_PUSH(arena, &variants, ((struct scan_variant){.name = "as it is"}));

    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (known[i].driver == driver_of(device))
            add_values(arena, &known[i], &variants);
    return variants;
}
