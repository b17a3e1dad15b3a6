#include "experiments/findings.h"

#include <math.h>

#define BUSY_SHARE 0.5

struct way {
    const char *name;
    const char *advice;
};

static const struct way other_ways[] = {
    {"throttled", "Create the queue with CL_QUEUE_THROTTLE_LOW_KHR"},
    {"wait_event", "Wait with clWaitForEvents"},
    {"callback", "Sleep until an event callback wakes the thread"},
    {"sleep", "Nap for 100 µs between queries of the event's status"},
};

static double figure_of(const struct finder *finder, const char *way, const char *figure)
{
    return median_of(finder, say(finder, "waiting.%s.%s", way, figure));
}

/* NULL unless one halves the cost. */
static const struct way *cheapest_way(const struct finder *finder, double finish_share)
{
    const struct way *cheapest = NULL;
    double least_share = finish_share / 2;
    for (const struct way *way = other_ways; way < other_ways + COUNT_OF(other_ways); way++) {
        const double share = figure_of(finder, way->name, "cpu_share");
        if (share < least_share) {
            cheapest = way;
            least_share = share;
        }
    }
    return cheapest;
}

static const char *price(const struct finder *finder, const struct way *way)
{
    const double later_ns =
        figure_of(finder, way->name, "late") - figure_of(finder, "finish", "late");
    if (isnan(later_ns))
        return "its price in latency takes sound stamps to tell";
    if (later_ns <= 0)
        return "it returns no later";
    return say(finder, "it returns %s later", DURATION(later_ns));
}

void waiting_findings(const struct finder *finder)
{
    const struct result *finish = result_of(finder, "waiting.finish.cpu_share");
    if (!finish || finish->median < BUSY_SHARE)
        return;

    const double delay_ns = properties_number(&finish->parameters, "delay");
    struct finding finding = {
        .id = "busy_wait",
        .summary = say(finder, "clFinish burns %s of a core while it waits for a kernel of %s.",
                       number_percent(finish->median).text, DURATION(delay_ns)),
        .advice = "No other way to wait cost much less here. Check the driver's settings.",
        /* It is a core's time, not the program's. One launch in 100 is assumed to be so long. */
        .time_lost_ns = RANKING_LAUNCHES / 100 * fmin(finish->median, 1) * delay_ns,
    };
    const char *evidence = "waiting.finish.cpu_share,waiting.finish.late";

    const struct way *way = cheapest_way(finder, finish->median);
    if (way) {
        finding.advice =
            say(finder, "%s: %s of a core here, and %s.", way->advice,
                number_percent(figure_of(finder, way->name, "cpu_share")).text, price(finder, way));
        evidence =
            say(finder, "%s,waiting.%s.cpu_share,waiting.%s.late", evidence, way->name, way->name);
    }
    add_finding(finder, finding, evidence);
}
