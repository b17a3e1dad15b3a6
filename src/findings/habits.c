/* What a program's own habits cost: waiting, profiling, and launching many groups. */
#include <math.h>

#include "findings/inquiry.h"

#define SYNC_RATIO 3.0
#define SYNC_NS (5 * NS_PER_US)
#define OBSERVER_RATIO 1.25
#define OBSERVER_NS (2 * NS_PER_US)
#define MANY_GROUPS 4096.0
#define GRID_NS (5 * NS_PER_US)

void find_sync_dominates(const struct inquiry *inquiry)
{
    const double each_ns = median_of(inquiry, "sync.each");
    const double once_ns = median_of(inquiry, "sync.once");
    if (!(each_ns >= SYNC_RATIO * once_ns && each_ns - once_ns >= SYNC_NS))
        return;
    const double tenth_ns = median_of(inquiry, "sync.every_10");
    const char *halfway =
        helped(each_ns, tenth_ns)
            ? say(inquiry, " Waiting after every tenth gives %s.", DURATION(tenth_ns))
            : "";
    add_finding(
        inquiry,
        (struct finding){
            .id = "sync_dominates",
            .summary =
                say(inquiry,
                    "Waiting after each launch costs %s times as much as waiting once at the end.",
                    number_fixed(each_ns / once_ns, 1).text),
            .advice = say(inquiry, "Wait only where the host needs a result: %s a launch here.%s",
                          change_text(inquiry, each_ns, once_ns), halfway),
            .time_lost_ns = RANKING_LAUNCHES * (each_ns - once_ns),
        },
        "sync.each,sync.once,sync.every_10");
}

void find_observer_effect(const struct inquiry *inquiry)
{
    const double plain_ns = median_of(inquiry, "observer.plain");
    const double queue_ns = median_of(inquiry, "observer.profiling_queue");
    const double events_ns = median_of(inquiry, "observer.profiling_events");
    if (!(events_ns >= OBSERVER_RATIO * plain_ns && events_ns - plain_ns >= OBSERVER_NS))
        return;
    const bool queue_costs = helped(queue_ns, plain_ns);
    add_finding(inquiry,
                (struct finding){
                    .id = "observer_effect",
                    .summary = say(inquiry,
                                   "Profiling events make a launch %s times as slow. Every figure "
                                   "on the event clock includes that.",
                                   number_fixed(events_ns / plain_ns, 1).text),
                    .advice = say(inquiry, "%s only while you profile: %s a launch without.",
                                  queue_costs ? "Create queues with CL_QUEUE_PROFILING_ENABLE"
                                              : "Ask for profiling events",
                                  change_text(inquiry, events_ns, plain_ns)),
                    .time_lost_ns = RANKING_LAUNCHES * (events_ns - plain_ns),
                },
                "observer.plain,observer.profiling_queue,observer.profiling_events");
}

void find_grid_cost(const struct inquiry *inquiry)
{
    const char *clock = result_of(inquiry, "grid.per_group.event") ? "event" : "host";
    const char *series = say(inquiry, "grid.%s", clock);
    const double per_group_ns = median_of(inquiry, say(inquiry, "grid.per_group.%s", clock));
    const double fixed_ns = median_of(inquiry, say(inquiry, "grid.fixed.%s", clock));
    const struct result *fewest = NULL;
    const struct result *most = NULL;
    FOR_EACH (const struct result, point, &inquiry->device->results) {
        if (point->status != RESULT_OK || isnan(point->x) || !string_equal(point->series, series))
            continue;
        fewest = !fewest || point->x < fewest->x ? point : fewest;
        most = !most || point->x > most->x ? point : most;
    }
    if (!most || !fewest || !(per_group_ns * MANY_GROUPS >= fmax(fixed_ns, GRID_NS)) ||
        !helped(most->median, fewest->median))
        return;
    add_finding(
        inquiry,
        (struct finding){
            .id = "grid_cost",
            .summary =
                say(inquiry, "An empty kernel costs %s plus %s for each group, by the %s clock.",
                    DURATION(fixed_ns), DURATION(per_group_ns), clock),
            .advice =
                say(inquiry,
                    "Launch fewer groups that each do more: %s from %s to %s here. To time a "
                    "launch alone, use one group.",
                    change_text(inquiry, most->median, fewest->median), most->label, fewest->label),
            .time_lost_ns = RANKING_LAUNCHES * per_group_ns * fmin(MANY_GROUPS, most->x),
        },
        say(inquiry, "grid.per_group.%s,grid.fixed.%s,%s,%s", clock, clock, fewest->id, most->id));
}
