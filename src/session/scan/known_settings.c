#include "base/os/machine.h"
#include "base/os/process.h"
#include "base/string.h"
#include "model/driver.h"
#include "session/scan/internal.h"

#define ONE_CORE "Kernels then run on one core, so one with real work takes longer."
#define PINNED "Threads that are tied to cores cannot make way for other programs."
#define UNSUPPORTED "Intel offers this key for experiments only, and may change it in any release."
#define DEBUG_KEYS "NEOReadDebugKeys=1"
#define ONE_QUEUE "Several queues then no longer run side by side."

/* Not those for debugging, for the caches of builds, or that choose another device. Nor
 * AMD_DIRECT_DISPATCH: where it has any effect, it chooses a path that AMD does not test. */
static const struct known_setting {
    enum driver driver;
    const char *name;
    const char *values;
    const char *caveat;
    const char *companion; /* A variable that must be set with it. */
    double from_release;   /* These limit it to some releases, unless they are 0. */
    double before_release;
} known[] = {
    {DRIVER_AMD_ROCM, "GPU_MAX_HW_QUEUES", "1", ONE_QUEUE},
    {DRIVER_AMD_ROCM, "HIP_FORCE_DEV_KERNARG", "0,1"},
    {DRIVER_AMD_ROCM, "HSA_ENABLE_INTERRUPT", "0"},
    {DRIVER_AMD_ROCM, "HSA_ENABLE_SDMA", "0",
     "Copies then use the compute units, and may be slower."},
    {DRIVER_AMD_PAL, "GPU_MAX_HW_QUEUES", "1", ONE_QUEUE},
    {DRIVER_AMD_PAL, "HIP_FORCE_DEV_KERNARG", "0"},
    {DRIVER_INTEL_GPU, "EnableDirectSubmission", "0,1", UNSUPPORTED, DEBUG_KEYS},
    {DRIVER_INTEL_GPU, "DirectSubmissionControllerTimeout", "500000", UNSUPPORTED, DEBUG_KEYS},
    /* The first value is immediate, and the second batched. */
    {DRIVER_INTEL_GPU, "CsrDispatchMode", "1,4", UNSUPPORTED, DEBUG_KEYS, .before_release = 25.40},
    {DRIVER_INTEL_GPU, "CsrDispatchMode", "1,2", UNSUPPORTED, DEBUG_KEYS, .from_release = 25.40},
    {DRIVER_INTEL_GPU, "OverrideEnableKmdNotify", "0,1", UNSUPPORTED, DEBUG_KEYS},
    {DRIVER_INTEL_CPU, "DPCPP_CPU_NUM_CUS", "1", ONE_CORE},
    {DRIVER_INTEL_CPU, "DPCPP_CPU_CU_AFFINITY", "close,spread,master", PINNED},
    {DRIVER_INTEL_CPU, "DPCPP_CPU_SCHEDULE", "dynamic,affinity,static"},
    {DRIVER_NVIDIA, "CUDA_DEVICE_MAX_CONNECTIONS", "1,32"},
    {DRIVER_POCL_CPU, "POCL_AFFINITY", "1", PINNED},
    /* PoCL 4 renamed it. */
    {DRIVER_POCL_CPU, "POCL_MAX_PTHREAD_COUNT", "1", ONE_CORE, "POCL_CPU_MAX_CU_COUNT=1"},
};

static bool has_effect(const struct known_setting *setting, const struct found_device *device)
{
    const double release = driver_release(&device->identity);
    if (setting->from_release > 0 && !(release >= setting->from_release))
        return false;
    if (setting->before_release > 0 && !(release < setting->before_release))
        return false;

    /* Intel's released drivers for Windows read no debug keys. */
    if (SYSTEM_IS_WINDOWS && string_equal(setting->companion, DEBUG_KEYS))
        return false;
    return setting->driver == device_driver(device);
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
        if (has_effect(&known[i], device))
            add_values(arena, &known[i], &variants);
    return variants;
}
