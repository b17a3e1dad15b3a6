#include "experiments/findings.h"

#include "model/settings.h"

#define CROSS_QUEUE_NS (5 * NS_PER_US)

static const char *scheduler_advice(const struct finder *finder)
{
    const char *scheduling = properties_text(&finder->device->settings, GPU_SCHEDULING_KEY);
    if (string_equal(scheduling, "on"))
        return " Hardware-accelerated GPU scheduling (HAGS) is on, a known cause: turn it off in "
               "Windows' graphics settings, restart, and run `cllatency check` on this report.";
    if (string_equal(scheduling, "off") || !string_equal(finder->device->identity.type, "gpu"))
        return "";
    return " On Windows, check whether hardware-accelerated GPU scheduling is on, in the graphics "
           "settings.";
}

/* NULL unless the gap is the device's own. */
static const struct result *gap_of(const struct finder *finder, const char *arrangement,
                                   const char *view)
{
    const struct result *gap = result_of(finder, say(finder, "gap.%s.%s", arrangement, view));
    return gap && !result_host_was_late(gap) ? gap : NULL;
}

/* The control keeps its events: they, not the second queue, cause most of the rise on some GPUs. */
static void find_cross_queue_gap(const struct finder *finder)
{
    static const char *const best_first[] = {"kernel", "event", "host_period"};
    const struct result *across = NULL;
    const struct result *within = NULL;
    for (size_t i = 0; i < COUNT_OF(best_first) && !(across && within); i++) {
        across = gap_of(finder, "two_queues", best_first[i]);
        within = gap_of(finder, "one_queue_events", best_first[i]);
    }
    if (!across || !within || across->median - within->median < CROSS_QUEUE_NS)
        return;

    const char *what = across->clock == ON_HOST_CLOCK
                           ? "Dependent kernels follow each other every"
                           : "Between dependent kernels the device idles for";
    const struct finding finding = {
        .id = "cross_queue_gap",
        .summary = say(finder, "%s %s across two queues, against %s in one (%s clock).", what,
                       DURATION(across->median), DURATION(within->median),
                       result_clock_names[across->clock]),
        .advice =
            say(finder, "Keep dependent kernels in one queue, which saves %s a launch here.%s",
                DURATION(across->median - within->median), scheduler_advice(finder)),
        .time_lost_ns = RANKING_LAUNCHES * (across->median - within->median),
    };
    add_finding(finder, finding, say(finder, "%s,%s", across->id, within->id));
}

static void note_late_host(const struct finder *finder)
{
    struct strings late = {0};
    FOR_EACH (const struct result, result, &finder->device->results)
        if (result->status == RESULT_OK && result_host_was_late(result) &&
            !strings_has(&late, result->label))
            LIST_PUSH(finder->arena, &late, result->label);

    if (late.count > 0)
        LIST_PUSH(finder->arena, &finder->device->notes,
                  say(finder,
                      "The host did not stay ahead of the device (%s), so those gaps include "
                      "waiting for it. A longer gap.delay gives it more time.",
                      strings_join(finder->arena, &late, "; ")));
}

void gap_findings(const struct finder *finder)
{
    find_cross_queue_gap(finder);
    note_late_host(finder);
}
