#include <math.h>

#include "base/string.h"
#include "compare/judge/judge.h"

/* clang-format off */
/*                                            power, doubt  factor, floor  spill jump */
static const struct noise gpu_kernel_clock = {{0.0, 0.05},  {0.0, 0.005},  0.00, 1.0};
static const struct noise gpu_stamps       = {{0.2, 0.15},  {0.0, 0.015},  0.00, 1.0};
static const struct noise gpu_launch       = {{0.5, 0.15},  {0.0, 0.015},  0.00, 1.0};
static const struct noise gpu_batch        = {{0.9, 0.15},  {0.0, 0.015},  0.00, 1.0};
static const struct noise gpu_other        = {{0.5, 0.40},  {4.0, 0.015},  0.50, 1.0};
static const struct noise gpu_tail         = {{0.5, 0.50},  {2.0, 0.015},  0.70, 1.6};
static const struct noise one_core         = {{0.7, 0.30},  {0.5, 0.015},  0.02, 1.0};
static const struct noise scheduled        = {{0.5, 0.50},  {2.0, 0.015},  1.00, 1.6};
static const struct noise among_peers      = {{1.0, 0.30},  {0.5, 0.015},  0.00, 1.1};
static const struct noise not_a_time       = {{0.0, 0.10},  {2.0, 0.050},  0.00, 1.0};
/* clang-format on */

static bool is_within_primary(const struct results *results, const struct result *result)
{
    while (result && result->role != ROLE_PRIMARY && result->part_of)
        result = results_find(results, result->part_of);
    return result && result->role == ROLE_PRIMARY;
}

struct noise noise_of(const struct device_report *device, const struct result *kind,
                      enum statistic statistic)
{
    if (kind->unit != UNIT_NS && kind->clock == ON_HOST_CLOCK)
        return not_a_time;

    /* The scheduler makes a tail, and all that a CPU device does on several cores. */
    const bool is_tail = statistic == STATISTIC_P99;
    if (!string_equal(device->identity.type, "gpu"))
        return kind->confined && !is_tail ? one_core : scheduled;
    if (is_tail)
        return gpu_tail;

    /* That the device's own clocks ignore the host has been shown only for NVIDIA. */
    const bool is_nvidia = device->capabilities.vendor_id == VENDOR_NVIDIA;
    if (is_nvidia && kind->clock == ON_KERNEL_CLOCK)
        return gpu_kernel_clock;
    if (!is_within_primary(&device->results, kind))
        return gpu_other;
    if (is_nvidia && kind->clock == ON_EVENT_CLOCK)
        return gpu_stamps;

    /* Within a batch the host never waits, so all of the time is its own. */
    return properties_find(&kind->observed, LAUNCHES_KEY) && !result_rests_on_delay(device, kind)
               ? gpu_batch
               : gpu_launch;
}

struct noise noise_among_peers(void)
{
    return among_peers;
}

struct noise noise_with_weak_controls(struct noise noise)
{
    noise.power.deviation *= 2;
    return noise;
}

bool result_rests_on_delay(const struct device_report *device, const struct result *result)
{
    FOR_EACH (const struct result, other, &device->results)
        if (string_equal(other->experiment, result->experiment) &&
            properties_find(&other->observed, "delay_clock"))
            return true;
    return false;
}
