#include "experiments/findings.h"

#define OBSERVER_RATIO 1.25
#define OBSERVER_NS (2 * NS_PER_US)

void observer_findings(const struct finder *finder)
{
    const double plain_ns = median_of(finder, "observer.plain");
    const double events_ns = median_of(finder, "observer.profiling_events");
    if (!exceeds(events_ns, plain_ns, OBSERVER_RATIO, OBSERVER_NS))
        return;

    /* On some drivers the queue's property costs by itself. */
    const char *remedy = "Ask for profiling events";
    if (helped(median_of(finder, "observer.profiling_queue"), plain_ns))
        remedy = "Create queues with CL_QUEUE_PROFILING_ENABLE";

    const struct finding finding = {
        .id = "observer_effect",
        .summary = say(finder,
                       "Profiling events make a launch %s times as slow. Every figure on the event "
                       "clock includes that.",
                       number_fixed(events_ns / plain_ns, 1).text),
        .advice = say(finder, "%s only while you profile: %s a launch without.", remedy,
                      change_text(finder, events_ns, plain_ns)),
        .time_lost_ns = RANKING_LAUNCHES * (events_ns - plain_ns),
    };
    add_finding(finder, finding,
                "observer.plain,observer.profiling_queue,observer.profiling_events");
}
