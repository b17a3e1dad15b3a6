/* Idle time in a pipeline, and work that a driver holds back. */
#include <math.h>

#include "findings/inquiry.h"

#define IDLE_NS (50 * NS_PER_US)
#define IDLE_SHARE 0.1
#define HELD_NS (250 * NS_PER_US)

static const struct result *longest_idle_after_kernel(const struct inquiry *inquiry,
                                                      const char *series)
{
    const struct result *longest = NULL;
    FOR_EACH (const struct result, result, &inquiry->device->results)
        if (result->status == RESULT_OK && string_equal(result->series, series) &&
            string_ends_with(result->id, "_kernel.idle_after") &&
            (!longest || result->median > longest->median))
            longest = result;
    return longest;
}

/* Held against the idle time: a remedy for it need not shorten a long pipeline by much. */
static const char *idle_advice(const struct inquiry *inquiry, const char *series, double idle_ns)
{
    const double total_ns = median_of(inquiry, say(inquiry, "%s.total", series));
    const double unprofiled_ns = median_of(inquiry, say(inquiry, "%s.total_unprofiled", series));
    const double flushed_ns = median_of(inquiry, "pipeline.flushed.total");
    if (total_ns - unprofiled_ns >= idle_ns / 2)
        return say(inquiry,
                   "Profiling itself causes much of it: the whole takes %s without. Judge this "
                   "pipeline by the host clock.",
                   change_text(inquiry, total_ns, unprofiled_ns));
    if (total_ns - flushed_ns >= idle_ns / 2)
        return say(inquiry, "Call clFlush after each step: %s for the whole here.",
                   change_text(inquiry, total_ns, flushed_ns));
    return say(inquiry,
               "It stays without profiling%s. Merge short kernels, and check whether the device "
               "also drives a display, or has a newer driver.",
               isnan(flushed_ns) ? "" : ", and with a flush after each step");
}

void find_idle_after_kernels(const struct inquiry *inquiry)
{
    const char *series =
        result_of(inquiry, "pipeline.async.total") ? "pipeline.async" : "pipeline.flushed";
    const struct result *idle = longest_idle_after_kernel(inquiry, series);
    const double share = median_of(inquiry, say(inquiry, "%s.idle_share", series));
    if (!idle || idle->median < IDLE_NS || !(share >= IDLE_SHARE))
        return;
    add_finding(
        inquiry,
        (struct finding){
            .id = "idle_after_kernels",
            .summary = say(
                inquiry,
                "The device idles for up to %s after a kernel, and for %s of the pipeline in all.",
                DURATION(idle->median), number_percent(share).text),
            .advice = idle_advice(inquiry, series, idle->median),
            .time_lost_ns = RANKING_LAUNCHES * idle->median,
        },
        say(inquiry, "%s,%s.idle_share,%s.total,%s.total_unprofiled,pipeline.flushed.total",
            idle->id, series, series, series));
}

void find_needs_flush(const struct inquiry *inquiry)
{
    const struct result *unflushed = result_of(inquiry, "pipeline.hold.unflushed");
    const struct result *flushed = result_of(inquiry, "pipeline.hold.flushed");
    if (!unflushed || !flushed ||
        !(properties_number(&unflushed->observed, "completed_share") < 0.5))
        return;
    const double gain_ns = unflushed->median - flushed->median;
    if (gain_ns < HELD_NS && !(properties_number(&flushed->observed, "completed_share") > 0.5))
        return;
    add_finding(
        inquiry,
        (struct finding){
            .id = "needs_flush",
            .summary = say(inquiry,
                           "The driver holds commands until a flush: a 500 µs kernel, enqueued "
                           "long before, still took %s to wait for.",
                           DURATION(unflushed->median)),
            .advice =
                helped(unflushed->median, flushed->median)
                    ? say(inquiry,
                          "Call clFlush before the host turns to other work: %s of waiting here.",
                          change_text(inquiry, unflushed->median, flushed->median))
                    : say(inquiry,
                          "Do not count on the host and the device overlapping: with an early "
                          "flush the host still lost %s.",
                          DURATION(flushed->median)),
            .time_lost_ns = RANKING_LAUNCHES * fmax(gain_ns, 0),
        },
        "pipeline.hold.unflushed,pipeline.hold.flushed");
}
