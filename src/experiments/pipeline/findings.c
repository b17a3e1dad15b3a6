#include "experiments/findings.h"

#include <math.h>

#define IDLE_NS (50 * NS_PER_US)
#define IDLE_SHARE 0.1
#define HELD_NS (250 * NS_PER_US)

static const struct result *longest_idle_after_kernel(const struct finder *finder,
                                                      const char *series)
{
    const struct result *longest = NULL;
    FOR_EACH (const struct result, result, &finder->device->results)
        if (is_in_series(result, series) && string_equal(result->idle_after, "kernel"))
            longest = slower_of(longest, result);
    return longest;
}

/* Held against the idle time: a remedy for it need not shorten a long pipeline by much. */
static const char *idle_advice(const struct finder *finder, const char *series, double idle_ns)
{
    const double total_ns = median_of(finder, say(finder, "%s.total", series));
    const double unprofiled_ns = median_of(finder, say(finder, "%s.total_unprofiled", series));
    if (total_ns - unprofiled_ns >= idle_ns / 2)
        return say(finder,
                   "Profiling itself causes much of it: the whole takes %s without. Judge this "
                   "pipeline by the host clock.",
                   change_text(finder, total_ns, unprofiled_ns));

    const double flushed_ns = median_of(finder, "pipeline.flushed.total");
    if (total_ns - flushed_ns >= idle_ns / 2)
        return say(finder, "Call clFlush after each step: %s for the whole here.",
                   change_text(finder, total_ns, flushed_ns));

    return say(finder,
               "It stays without profiling%s. Merge short kernels, and check whether the device "
               "also drives a display, or has a newer driver.",
               isnan(flushed_ns) ? "" : ", and with a flush after each step");
}

static void find_idle_after_kernels(const struct finder *finder)
{
    const char *series =
        result_of(finder, "pipeline.async.total") ? "pipeline.async" : "pipeline.flushed";
    const struct result *idle = longest_idle_after_kernel(finder, series);
    const double share = median_of(finder, say(finder, "%s.idle_share", series));
    if (!idle || idle->median < IDLE_NS || !(share >= IDLE_SHARE))
        return;

    const struct finding finding = {
        .id = "idle_after_kernels",
        .summary =
            say(finder,
                "The device idles for up to %s after a kernel, and for %s of the pipeline in all.",
                DURATION(idle->median), number_percent(share).text),
        .advice = idle_advice(finder, series, idle->median),
        .time_lost_ns = RANKING_LAUNCHES * idle->median,
    };
    add_finding(finder, finding,
                say(finder, "%s,%s.idle_share,%s.total,%s.total_unprofiled,pipeline.flushed.total",
                    idle->id, series, series, series));
}

static const char *flush_advice(const struct finder *finder, double unflushed_ns, double flushed_ns)
{
    if (helped(unflushed_ns, flushed_ns))
        return say(finder, "Call clFlush before the host turns to other work: %s of waiting here.",
                   change_text(finder, unflushed_ns, flushed_ns));
    return say(finder,
               "Do not count on the host and the device overlapping: with an early flush the host "
               "still lost %s.",
               DURATION(flushed_ns));
}

static void find_needs_flush(const struct finder *finder)
{
    const struct result *unflushed = result_of(finder, "pipeline.hold.unflushed");
    const struct result *flushed = result_of(finder, "pipeline.hold.flushed");
    if (!unflushed || !flushed)
        return;

    const double gain_ns = unflushed->median - flushed->median;
    const bool was_held = properties_number(&unflushed->observed, "completed_share") < 0.5;
    const bool flush_released_it =
        gain_ns >= HELD_NS || properties_number(&flushed->observed, "completed_share") > 0.5;
    if (!was_held || !flush_released_it)
        return;

    const struct finding finding = {
        .id = "needs_flush",
        .summary = say(finder,
                       "The driver holds commands until a flush: a 500 µs kernel, enqueued long "
                       "before, still took %s to wait for.",
                       DURATION(unflushed->median)),
        .advice = flush_advice(finder, unflushed->median, flushed->median),
        .time_lost_ns = RANKING_LAUNCHES * fmax(gain_ns, 0),
    };
    add_finding(finder, finding, "pipeline.hold.unflushed,pipeline.hold.flushed");
}

void pipeline_findings(const struct finder *finder)
{
    find_idle_after_kernels(finder);
    find_needs_flush(finder);
}
