#include "experiments/spec.h"

static const struct parameter parameters[] = {
    {"observer.kernel", "empty", "the kernel", TYPE_CHOICE, USE_DEFINES, .choices = "empty,delay"},
    {"observer.delay", "100us", "duration of the delay kernel", TYPE_DURATION, USE_DEFINES, 0,
     LONGEST_DELAY_NS},
    {"observer.samples", "500", "launches of each kind", TYPE_COUNT, USE_SAMPLES, 1, MOST_SAMPLES},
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

static struct declaration level(const char *label, const char *description)
{
    return (struct declaration){label, description, .series = "observer"};
}

static void declare_results(const struct declaring *out)
{
    declare(out, level("plain queue", "A launch and clFinish on a queue without profiling"),
            "observer.plain");
    declare(out, level("profiling queue", "The same on a profiling queue, with no event"),
            "observer.profiling_queue");
    declare(
        out,
        level("profiling events", "The same on a profiling queue, with an event for each launch"),
        "observer.profiling_events");
}

const struct experiment_spec observer_spec = {
    .name = "observer",
    .question = "What does profiling itself cost?",
    .answers = {"observer.plain", "observer.profiling_events"},
    .method_version = 1,
    .parameters = parameters,
    .estimate = estimate,
    .declare = declare_results,
};
