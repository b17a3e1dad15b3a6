/* `waiting` asks how much of a core each way to wait burns, and how late it returns. */
#include <math.h>

#include "base/os/process.h"
#include "experiments/spec.h"

#define FEWEST_CPU_STEPS 10

static const struct parameter parameters[] = {
    {"waiting.delay", "2ms", "duration of the kernel", DELAY_FROM(NS_PER_MS)},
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
    for (size_t i = 0; i < COUNT_OF(ways); i++)
        DECLARE(out, FORMAT(out, "waiting.%s.cpu_share", ways[i].name),
                FORMAT(out, "CPU use, %s", ways[i].label),
                FORMAT(out, "The share of a core that it costs to wait %s", ways[i].description),
                .unit = UNIT_RATIO, .wait = ways[i].wait, .series = "waiting.cpu_share");

    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        struct derivation late = each_row(ways[i].name, STAMP_QUEUED, STAMP_END);
        late.source = FROM_OUTSIDE_STAMPS;
        DECLARE(out, FORMAT(out, "waiting.%s.late", ways[i].name),
                FORMAT(out, "wake-up delay, %s", ways[i].label),
                FORMAT(out, "A launch less its QUEUED to END, waiting %s", ways[i].description),
                ON_EVENT_CLOCK, .wait = ways[i].wait, .series = "waiting.late", .derivation = late);
    }

    require_delay(out, "waiting.", properties_number(out->values, "waiting.delay"));
}

#define BUSY_SHARE 0.5

static const struct frugal_way {
    const char *name;
    const char *advice;
} other_ways[] = {
    {"throttled", "Create the queue with CL_QUEUE_THROTTLE_LOW_KHR"},
    {"wait_event", "Wait with clWaitForEvents"},
    {"callback", "Sleep until an event callback wakes the thread"},
    {"sleep", "Nap for 100 µs between queries of the event's status"},
};

static double figure_of(const struct finder *finder, const char *way, const char *figure)
{
    return median_of(finder, say(finder, "waiting.%s.%s", way, figure));
}

/* NULL unless some way uses less than half as much of a core as clFinish, and is not late by more
 * than the kernel takes. */
static const struct frugal_way *cheapest_way(const struct finder *finder, double finish_share,
                                             double delay_ns)
{
    const struct frugal_way *cheapest = NULL;
    double least_share = finish_share / 2;
    for (const struct frugal_way *way = other_ways; way < other_ways + COUNT_OF(other_ways);
         way++) {
        const double share = figure_of(finder, way->name, "cpu_share");
        if (share < least_share && !(figure_of(finder, way->name, "late") > delay_ns)) {
            cheapest = way;
            least_share = share;
        }
    }
    return cheapest;
}

static const char *price(const struct finder *finder, const struct frugal_way *way)
{
    const double later_ns =
        figure_of(finder, way->name, "late") - figure_of(finder, "finish", "late");
    if (isnan(later_ns))
        return "its price in latency takes sound stamps to tell";
    if (later_ns <= 0)
        return "it returns no later";
    return say(finder, "it returns %s later", DURATION(later_ns));
}

static void find_busy_wait(const struct finder *finder)
{
    const struct result *finish = result_of(finder, "waiting.finish.cpu_share");
    if (!finish || finish->median < BUSY_SHARE)
        return;

    const double delay_ns = properties_number(&finish->parameters, "delay");
    struct finding finding = {
        .id = "busy_wait",
        .summary = say(finder, "clFinish uses %s of a core while it waits for a kernel of %s.",
                       number_percent(finish->median).text, DURATION(delay_ns)),
        .advice = "No other way to wait cost much less here. Check the driver's settings.",
        /* This is a core's time, not the program's. One kernel in 100 is assumed to be so long. */
        .time_lost_ns = RANKING_LAUNCHES / 100 * fmin(finish->median, 1) * delay_ns,
    };
    const char *evidence = "waiting.finish.cpu_share,waiting.finish.late";

    const struct frugal_way *way = cheapest_way(finder, finish->median, delay_ns);
    if (way) {
        finding.advice =
            say(finder, "%s: %s of a core here, and %s.", way->advice,
                number_percent(figure_of(finder, way->name, "cpu_share")).text, price(finder, way));
        evidence =
            say(finder, "%s,waiting.%s.cpu_share,waiting.%s.late", evidence, way->name, way->name);
    }
    add_finding(finder, finding, evidence);
}

static void find(const struct finder *finder)
{
    static const struct siblings waits = {
        "slow_wait",
        "Learning that a long kernel has ended",
        {{"waiting.finish.late", "with clFinish", "Wait with clFinish", "sync.each"},
         {"waiting.wait_event.late", "with clWaitForEvents", "Wait with clWaitForEvents",
          "sync.wait_event"},
         {"waiting.callback.late", "with a callback", "Wait for an event's callback",
          "sync.callback"}},
        .margin_ns = 500 * NS_PER_US,
        ALIKE_WHEN_SOUND,
    };
    find_worst_way(finder, &waits);
    find_busy_wait(finder);
}

const struct experiment_spec waiting_spec = {
    .name = "waiting",
    .question = "What does waiting cost the host?",
    .answers = {"waiting.finish.cpu_share", "waiting.finish.late"},
    .method_version = 1,
    .parameters = parameters,
    .after_pause = "waiting.*.late",
    .deferred = "waiting.callback", /* A callback slows later launches: see sync. */
    .estimate = estimate,
    .declare = declare_results,
    .find = find,
};
