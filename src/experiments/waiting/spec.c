#include "experiments/waiting/waiting.h"

#include <math.h>

#include "base/os/usage.h"

#define FEWEST_CPU_STEPS 10

static const struct parameter parameters[] = {
    {"waiting.delay", "2ms", "duration of the kernel", TYPE_DURATION, USE_DEFINES, NS_PER_MS,
     LONGEST_DELAY_NS},
    {"waiting.samples", "3", "kernels for each way to wait", TYPE_COUNT, USE_SAMPLES, 1, 900},
    {0},
};

static const struct {
    const char *name;
    const char *label;
    const char *description;
    enum wait_way wait;
} ways[] = {
    {"finish", "clFinish", "in clFinish", WAIT_FINISH},
    {"wait_event", "clWaitForEvents", "in clWaitForEvents", WAIT_EVENT},
    {"callback", "callback", "asleep until a callback wakes the thread", WAIT_OTHER},
    {"sleep", "naps", "by asking for the status after each nap of 100 µs", WAIT_OTHER},
    {"throttled", "throttled queue", "in clFinish, on a queue with CL_QUEUE_THROTTLE_LOW_KHR",
     WAIT_FINISH},
};

size_t waiting_kernel_count(const struct properties *values)
{
    const double shortest_ns = FEWEST_CPU_STEPS * usage_cpu_step_ns();
    const double fewest = ceil(shortest_ns / properties_number(values, "waiting.delay"));
    return (size_t)fmax(fewest, properties_number(values, "waiting.samples"));
}

static struct cost estimate(const struct properties *values, const struct speed_profile *speed)
{
    const double delay_ns = properties_number(values, "waiting.delay");
    const size_t way_count = COUNT_OF(ways);
    const double kernels = (double)(way_count * waiting_kernel_count(values));
    const double launches = kernels + (double)way_count * WARM_UP_LAUNCHES;

    const double time_ns =
        launches * speed->profiled_launch_ns + (kernels + DELAY_CHECK_LAUNCHES) * delay_ns;
    return (struct cost){time_ns, kernels * (ROW_VALUES + 1)};
}

static void declare_results(const struct declaring *out)
{
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        const struct declaration share = {
            .label = arena_format(out->arena, "%s, of a core", ways[i].label),
            .description = arena_format(out->arena, "The share of a core that it costs to wait %s",
                                        ways[i].description),
            .unit = UNIT_RATIO,
            .wait = ways[i].wait,
            .series = "waiting.cpu_share",
        };
        declare(out, share, "waiting.%s.cpu_share", ways[i].name);
    }

    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        struct declaration late = {
            .label = arena_format(out->arena, "%s, late by", ways[i].label),
            .description = arena_format(out->arena, "A launch less its QUEUED to END, waiting %s",
                                        ways[i].description),
            .clock = ON_EVENT_CLOCK,
            .wait = ways[i].wait,
            .series = "waiting.late",
            .derivation = each_row(ways[i].name, STAMP_QUEUED, STAMP_END),
        };
        late.derivation.source = FROM_OUTSIDE_STAMPS;
        declare(out, late, "waiting.%s.late", ways[i].name);
    }

    require_delay(out, "waiting.", properties_number(out->values, "waiting.delay"));
}

const struct experiment_spec waiting_spec = {
    .name = "waiting",
    .question = "What does waiting cost the host?",
    .answers = {"waiting.finish.cpu_share", "waiting.finish.late"},
    .method_version = 1,
    .parameters = parameters,
    .deferred = "waiting.callback", /* As in sync. */
    .estimate = estimate,
    .declare = declare_results,
};
