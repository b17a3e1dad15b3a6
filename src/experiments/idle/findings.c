#include "experiments/findings.h"

#define PENALTY_RATIO 2.0
#define PENALTY_NS (20 * NS_PER_US)
#define HARMLESS_RATIO 1.5

/* The pauses are in ascending order. */
static const struct result *longest_harmless_pause(const struct finder *finder,
                                                   const struct result *worst, double usual_ns)
{
    const struct result *harmless = NULL;
    FOR_EACH (const struct result, pause, &finder->device->results)
        if (is_in_series(pause, "idle") && pause->x < worst->x &&
            pause->median <= HARMLESS_RATIO * usual_ns)
            harmless = pause;
    return harmless;
}

void idle_findings(const struct finder *finder)
{
    const double usual_ns = median_of(finder, "idle.no_pause");
    const struct result *worst = NULL;
    FOR_EACH (const struct result, pause, &finder->device->results)
        if (is_in_series(pause, "idle"))
            worst = slower_of(worst, pause);
    if (!worst || !exceeds(worst->median, usual_ns, PENALTY_RATIO, PENALTY_NS))
        return;

    const struct result *harmless = longest_harmless_pause(finder, worst, usual_ns);
    const char *remedy = "";
    if (harmless)
        remedy = say(finder, "Where latency matters, launch something at least every %s: %s here. ",
                     DURATION(harmless->x), change_text(finder, worst->median, harmless->median));

    const bool is_nvidia = finder->device->capabilities.vendor_id == VENDOR_NVIDIA;
    const struct finding finding = {
        .id = "idle_penalty",
        .summary = say(finder, "After a pause of %s a launch takes %s, against %s without one.",
                       DURATION(worst->x), DURATION(worst->median), DURATION(usual_ns)),
        .advice = say(finder,
                      "%sCheck whether the host or the device saves power when idle (`cpupower "
                      "idle-info`%s, or Windows' power plan).",
                      remedy, is_nvidia ? ", `nvidia-smi -q -d PERFORMANCE`" : ""),
        /* Few programs pause before every launch: one in ten is assumed. */
        .time_lost_ns = RANKING_LAUNCHES / 10 * (worst->median - usual_ns),
    };
    add_finding(finder, finding,
                say(finder, "%s,idle.no_pause,%s", worst->id, harmless ? harmless->id : ""));
}
