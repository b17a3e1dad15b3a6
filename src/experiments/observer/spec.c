/* `observer` asks what profiling adds to the launch that it measures: the observer effect. */
#include "experiments/spec.h"

static const struct parameter parameters[] = {
    {"observer.kernel", "empty", "the kernel", TYPE_CHOICE, USE_DEFINES, .choices = "empty,delay"},
    {"observer.delay", "100us", "duration of the delay kernel", DELAY_FROM(0)},
    {"observer.samples", "500", "launches of each kind", SAMPLE_COUNT},
    {0},
};

static struct cost estimate(const struct properties *values, const struct speed_profile *speed)
{
    const double delay_ns = delay_if_chosen(values, "observer.kernel", "observer.delay");
    const double samples = properties_number(values, "observer.samples");
    const double turn_ns = speed->launch_ns + 2 * speed->profiled_launch_ns + 3 * delay_ns;
    return (struct cost){(samples + WARM_UP_LAUNCHES) * turn_ns + DELAY_CHECK_LAUNCHES * delay_ns,
                         3 * samples};
}

static void declare_results(const struct declaring *out)
{
    DECLARE(out, "observer.plain", "plain queue",
            "A launch and clFinish on a queue without profiling", .series = "observer");
    DECLARE(out, "observer.profiling_queue", "profiling queue",
            "The same on a profiling queue, with no event", .series = "observer");
    DECLARE(out, "observer.profiling_events", "profiling events",
            "The same on a profiling queue, with an event for each launch", .series = "observer");
}

#define OBSERVER_RATIO 1.25
#define OBSERVER_NS (2 * NS_PER_US)

static void find(const struct finder *finder)
{
    const double plain_ns = median_of(finder, "observer.plain");
    const double events_ns = median_of(finder, "observer.profiling_events");
    if (!exceeds(events_ns, plain_ns, OBSERVER_RATIO, OBSERVER_NS))
        return;

    /* On some drivers a profiling queue is slower even without events. */
    const char *remedy = "Ask for profiling events";
    if (helped(median_of(finder, "observer.profiling_queue"), plain_ns))
        remedy = "Create queues with CL_QUEUE_PROFILING_ENABLE";

    const struct finding finding = {
        .id = "observer_effect",
        .summary = say(finder,
                       "Profiling events make a launch %s times as slow. Every figure on the event "
                       "clock includes that.",
                       TIMES(events_ns / plain_ns)),
        .advice = say(finder, "%s only while you profile: %s a launch without.", remedy,
                      change_text(finder, events_ns, plain_ns)),
        .time_lost_ns = RANKING_LAUNCHES * (events_ns - plain_ns),
    };
    add_finding(finder, finding,
                "observer.plain,observer.profiling_queue,observer.profiling_events");
}

const struct experiment_spec observer_spec = {
    .name = "observer",
    .question = "What does profiling itself cost?",
    .answers = {"observer.plain", "observer.profiling_events"},
    .method_version = 1,
    .parameters = parameters,
    .estimate = estimate,
    .declare = declare_results,
    .find = find,
};
