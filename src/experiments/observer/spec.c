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
    DECLARE(out, "observer.plain", "launch, not profiled",
            "A launch and clFinish on a queue without profiling", .series = "observer");
    DECLARE(out, "observer.profiling_queue", "launch, profiling queue",
            "The same on a profiling queue, with no event", .series = "observer");
    DECLARE(out, "observer.profiling_events", "launch, profiling event",
            "The same on a profiling queue, with an event for each launch", .series = "observer");
}

static void find(const struct finder *finder)
{
    static const struct siblings queues = {
        "observer_effect",
        "A launch",
        {{"observer.profiling_events", "with a profiling event"},
         {"observer.profiling_queue", "without", "Ask for profiling events only while you profile"},
         {"observer.plain", "on a plain queue",
          "Create queues with CL_QUEUE_PROFILING_ENABLE only while you profile"}},
        .ratio = 1.25,
        .margin_ns = 2 * NS_PER_US,
        .share = 1,
        .remark = "Every figure on the event clock includes that cost.",
    };
    find_worst_way(finder, &queues);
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
