/* What a pause costs the next launch. */
#include "findings/inquiry.h"

#define PENALTY_RATIO 2.0
#define PENALTY_NS (20 * NS_PER_US)
#define HARMLESS_RATIO 1.5

static bool is_pause(const struct result *result)
{
    return result->status == RESULT_OK && string_equal(result->series, "idle");
}

void find_idle_penalty(const struct inquiry *inquiry)
{
    const double usual_ns = median_of(inquiry, "idle.no_pause");
    const struct result *worst = NULL;
    FOR_EACH (const struct result, pause, &inquiry->device->results)
        if (is_pause(pause) && (!worst || pause->median > worst->median))
            worst = pause;
    if (!worst ||
        !(worst->median >= PENALTY_RATIO * usual_ns && worst->median - usual_ns >= PENALTY_NS))
        return;
    const struct result *harmless = NULL;
    FOR_EACH (const struct result, pause, &inquiry->device->results)
        if (is_pause(pause) && pause->x < worst->x && pause->median <= HARMLESS_RATIO * usual_ns &&
            (!harmless || pause->x > harmless->x))
            harmless = pause;
    const char *remedy =
        harmless
            ? say(inquiry, "Where latency matters, launch something at least every %s: %s here. ",
                  DURATION(harmless->x), change_text(inquiry, worst->median, harmless->median))
            : "";
    const char *device_check = inquiry->device->capabilities.vendor_id == VENDOR_NVIDIA
                                   ? ", `nvidia-smi -q -d PERFORMANCE`"
                                   : "";
    add_finding(inquiry,
                (struct finding){
                    .id = "idle_penalty",
                    .summary = say(inquiry,
                                   "After a pause of %s a launch takes %s, against %s without one.",
                                   DURATION(worst->x), DURATION(worst->median), DURATION(usual_ns)),
                    .advice = say(inquiry,
                                  "%sCheck whether the host or the device saves power when idle "
                                  "(`cpupower idle-info`%s, or Windows' power plan).",
                                  remedy, device_check),
                    /* Few programs pause before every launch: one in ten is assumed. */
                    .time_lost_ns = RANKING_LAUNCHES / 10 * (worst->median - usual_ns),
                },
                say(inquiry, "%s,idle.no_pause,%s", worst->id, harmless ? harmless->id : ""));
}
