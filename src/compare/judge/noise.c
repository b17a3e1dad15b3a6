/* docs/comparison-method.md says what these constants were measured on. */
#include "base/string.h"
#include "compare/judge/judge.h"
#include "experiments/catalog.h"

/* A factor that no result reaches, and that leaves an interval finite. */
#define ANY 1e6

/* clang-format off */
/*                                        power, doubt   factor, floor  swing  busy   controlled */
static const struct noise controlled =  {{0.5, 0.15},   {0.0, 0.015},  1.15,  1.15,  true};
static const struct noise gpu_other =   {{0.5, 0.60},   {4.0, 0.015},  1.15,  1.6,   true};
static const struct noise one_core =    {{0.7, 0.30},   {0.5, 0.015},  1.15,  2.5,   true};
static const struct noise scheduled =   {{0.0, 0.00},   {0.0, 0.015},  2.0,   ANY,   false};
static const struct noise tail =        {{0.0, 0.00},   {0.0, 0.015},  10,    ANY,   false};
static const struct noise after_pause = {{0.0, 0.00},   {0.0, 0.015},  ANY,   ANY,   false, 600};
/* clang-format on */

bool result_rests_on_delay(const struct device_report *device, const struct result *result)
{
    FOR_EACH (const struct result, other, &device->results)
        if (string_equal(other->experiment, result->experiment) &&
            properties_find(&other->observed, "delay_clock"))
            return true;
    return false;
}

static bool is_within_primary(const struct results *results, const struct result *result)
{
    while (result && result->role != ROLE_PRIMARY && result->part_of)
        result = results_find(results, result->part_of);
    return result && result->role == ROLE_PRIMARY;
}

static bool follows_pause(const struct result *result)
{
    const struct experiment_spec *spec = catalog_find(result->experiment);
    return spec && spec->after_pause && string_matches_glob(result->id, spec->after_pause);
}

/* The more of a time is the host's own work, the more closely it follows the control. That a
 * device's clocks ignore the host has been shown only for NVIDIA. */
static struct noise noise_of_launch(const struct device_report *device, const struct result *result)
{
    struct noise noise = controlled;
    const bool is_nvidia = device->capabilities.vendor_id == VENDOR_NVIDIA;
    if (is_nvidia && result->clock == ON_KERNEL_CLOCK) {
        noise.power = (struct slope){0, 0.05};
        noise.between_runs.floor = 0.005;
        noise.swing = noise.busy_swing = 1;
    } else if (is_nvidia && result->clock == ON_EVENT_CLOCK) {
        noise.power.value = 0.2;
    } else if (properties_find(&result->observed, LAUNCHES_KEY) &&
               !result_rests_on_delay(device, result)) {
        noise.power.value = 0.9; /* Within a batch the host never waits. */
    }
    return noise;
}

struct noise noise_of(const struct device_report *device, const struct result *result,
                      enum statistic statistic)
{
    if (follows_pause(result))
        return after_pause;

    /* The scheduler makes a tail, and all that a CPU device does on several cores. */
    const bool is_gpu = string_equal(device->identity.type, "gpu");
    if (statistic == STATISTIC_P99)
        return tail;
    if ((!is_gpu && !result->confined) || device_is_trace(device))
        return scheduled;
    if (!is_gpu)
        return one_core;
    if (result->clock == ON_KERNEL_CLOCK || is_within_primary(&device->results, result))
        return noise_of_launch(device, result);

    struct noise noise = gpu_other;
    if (result->unit != UNIT_NS)
        noise.power.value = 0;
    return noise;
}
