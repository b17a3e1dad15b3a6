/* cross_queue_gap and needs_flush: time lost in the driver's queues. */
#include "trace/analysis/findings/findings.h"

#include <math.h>

#define CROSSING_RATIO 2.0
#define CROSSING_NS (2 * NS_PER_US)

static bool crosses_queues(const struct step *step, const void *context)
{
    (void)context;
    return step->command && timeline_crosses_queues(step->command);
}

/* A light trace does not show the gaps of the commands between its bursts. */
static struct what_if unless_light(const struct trace_finder *trace, enum mend mend)
{
    return (struct what_if){trace->builder->trace->is_light ? MEND_NOTHING : mend};
}

void find_crossings(const struct trace_finder *trace)
{
    const struct finder *finder = trace->finder;
    const struct result *across = result_of(finder, "trace.handover.across_queues");
    const double within_ns = median_of(finder, "trace.handover.same_queue");
    const double usual_ns = fmax(within_ns, 0);
    if (!across || (double)across->count < FEWEST_REPEATS ||
        across->median < fmax(CROSSING_RATIO * usual_ns, usual_ns + CROSSING_NS))
        return;

    const double lost_ns = (across->median - usual_ns) * (double)across->count;
    const char *within =
        isnan(within_ns) ? "" : say(finder, " (%s within a queue)", DURATION(within_ns));
    const char *summary =
        say(finder, "Work passes from one queue to another %zu times, with a gap of %s%s: %s.",
            across->count, DURATION(across->median), within, in_all(finder, lost_ns));

    conclude(trace, (struct draft){
                        .finding = {.id = "cross_queue_gap",
                                    .summary = summary,
                                    .advice = "Put commands that depend on each other in one "
                                              "in-order queue. `cllatency run -e gap` measures "
                                              "what that gains.",
                                    .time_lost_ns = lost_ns},
                        .evidence = "trace.handover.across_queues,trace.handover.same_queue",
                        .what_if = unless_light(trace, MEND_CROSSINGS),
                        .if_mended = "In one queue",
                        .is_to_change = crosses_queues,
                    });
}

static bool was_held(const struct step *step, const void *context)
{
    (void)context;
    return step->command && !isnan(waits_held_ns(step->command));
}

void find_unflushed(const struct trace_finder *trace)
{
    const struct finder *finder = trace->finder;
    const struct result *held = result_of(finder, "trace.unflushed");
    if (!held || 2 * (double)held->count <= observed(held, TRACE_COMMANDS_KEY))
        return;

    const double lost_ns = observed(held, TRACE_TOTAL_KEY);
    const char *summary = say(finder,
                              "The driver held work until the program flushed or waited, %zu "
                              "time%s, while the device stood idle for %s.",
                              held->count, held->count == 1 ? "" : "s", in_all(finder, lost_ns));

    conclude(trace, (struct draft){
                        .finding = {.id = "needs_flush",
                                    .summary = summary,
                                    .advice = "Call clFlush after enqueueing, before the host "
                                              "turns to other work.",
                                    .time_lost_ns = lost_ns},
                        .evidence = "trace.unflushed,trace.driver_wait",
                        .what_if = unless_light(trace, MEND_FLUSHES),
                        .if_mended = "With that flush",
                        .is_to_change = was_held,
                    });
}
