/* `soak` asks whether launches get slower, leak memory or stall periodically over a long time. */
#include <math.h>

#include "base/quantile.h"
#include "experiments/soak/soak.h"

#define USUAL_DURATION_NS (30 * NS_PER_S)

static const struct parameter parameters[] = {
    {"soak.duration", "30s", "how long a process launches, outside --budget", TYPE_DURATION,
     USE_DEFINES, 100 * NS_PER_MS, 7 * 24 * 3600 * NS_PER_S},
    {"soak.processes", "1", "processes that do so; unless set, all that fit in 30 s", TYPE_COUNT,
     USE_SELECTS, 1, 1000},
    {0},
};

static void fit_defaults(const struct fitting *fitting)
{
    const double duration_ns = properties_number(fitting->values, "soak.duration");
    clamp_count(fitting, "soak.processes", floor(USUAL_DURATION_NS / duration_ns), INFINITY);
}

/* Its time is given as 0, because it has no count that could shrink to fit the budget. */
static struct cost estimate(const struct properties *values, const struct speed_profile *speed)
{
    (void)values;
    (void)speed;
    return (struct cost){0, 2 * SLICES_AT_AN_END * BLOCK_LAUNCHES + SOAK_SLICES + 2 * MOST_STALLS};
}

static void declare_results(const struct declaring *out)
{
    DECLARE(out, "soak.first", "launch at the start",
            "A launch with an event, clFinish and the event's release, in the first tenth of "
            "the time",
            .series = "soak");
    DECLARE(out, "soak.last", "launch at the end", "The same in the last tenth", .series = "soak");
    DECLARE(out, "soak.memory_growth", "memory growth per launch",
            "How much the process's resident memory grows, for each launch", .unit = UNIT_BYTES,
            .wait = WAIT_NONE, .series = "soak.memory");

    DECLARE(out, "soak.course", "throughout",
            "The median launch of each hundredth of the time, in order", .role = ROLE_INFO,
            .series = "throughout");
    DECLARE(out, "soak.stall", "stalls", "Each launch that took over 1 ms and 20 times the usual",
            .role = ROLE_INFO, .series = "stalls");
    DECLARE(out, "soak.between_stalls", "between stalls",
            "From the beginning of one stall to that of the next", .role = ROLE_INFO,
            .series = "between stalls");
}

#define SLOWER_RATIO 1.5
#define SLOWER_NS (2 * NS_PER_US)
/* Each fifth of the time is slower than the one before by this ratio. */
#define STEADY_RISE 1.03
#define LEAK_BYTES 16.0
#define LEAK_TOTAL_BYTES 0x1p20

enum { FIFTHS = 5 };

/* A change in the host's speed or in the placement of threads comes as a step, and may go either
 * way. A driver that ages gets slower all the time. */
static bool rises_throughout(struct arena *arena, const struct numbers *course)
{
    const size_t length = course->count / FIFTHS;
    double before_ns = 0;
    for (size_t fifth = 0; fifth < FIFTHS; fifth++) {
        const struct numbers part = {course->items + fifth * length, length, length};
        const double median_ns = numbers_median(arena, &part);
        if (!(median_ns >= STEADY_RISE * before_ns))
            return false;
        before_ns = median_ns;
    }
    return true;
}

static bool gets_slower(const struct finder *finder)
{
    const struct result *course = result_of(finder, "soak.course");
    if (!course || !exceeds_steadily(result_of(finder, "soak.last"),
                                     result_of(finder, "soak.first"), SLOWER_RATIO, SLOWER_NS))
        return false;

    size_t rising = 0;
    FOR_EACH (const struct numbers, samples, &course->samples)
        rising += samples->count > 0 && rises_throughout(finder->arena, samples);
    return 2 * rising > numbers_known(&course->process_medians);
}

static const char *describe_leak(const struct finder *finder)
{
    const struct result *growth = result_of(finder, "soak.memory_growth");
    if (!growth || growth->median < LEAK_BYTES)
        return NULL;

    const double total_bytes = properties_number(&growth->observed, TOTAL_GROWTH_KEY);
    if (!(total_bytes >= LEAK_TOTAL_BYTES))
        return NULL;
    return say(finder, "the process grew by %s, which is %s a launch",
               number_size(total_bytes).text, number_size(round(growth->median)).text);
}

static void find_ageing(const struct finder *finder, double duration_ns)
{
    const double first_ns = median_of(finder, "soak.first");
    const double last_ns = median_of(finder, "soak.last");
    struct finding finding = {
        .id = "ageing",
        .advice = "Check whether a new queue or context makes it good, and send this report to "
                  "the driver's makers.",
    };

    struct strings facts = {0};
    if (gets_slower(finder)) {
        LIST_PUSH(finder->arena, &facts,
                  say(finder, "a launch got slower, %s", change_text(finder, first_ns, last_ns)));
        finding.time_lost_ns = RANKING_LAUNCHES * (last_ns - first_ns);
    }

    const char *leak = describe_leak(finder);
    if (leak)
        LIST_PUSH(finder->arena, &facts, leak);
    if (facts.count == 0)
        return;

    /* A leak alone costs no time, and is shown all the same. */
    if (finding.time_lost_ns == 0)
        finding.time_lost_ns = NAN;
    finding.summary = say(finder, "In %s of launching, %s.", DURATION(duration_ns),
                          strings_join(finder->arena, &facts, ", and "));
    add_finding(finder, finding, "soak.last,soak.first,soak.memory_growth,soak.course");
}

/* Gives the longest periodic run of any process, provided that at least half of them have one. */
static struct periodic_run find_periodic_run(const struct finder *finder,
                                             const struct result *stalls, double duration_ns)
{
    const struct result *between = result_of(finder, "soak.between_stalls");
    const struct result *course = result_of(finder, "soak.course");
    struct periodic_run best = {0};
    if (!between || !course)
        return best;

    size_t found = 0;
    for (size_t i = 0; i < stalls->samples.count; i++) {
        const struct periodic_run run =
            period_find(&stalls->samples.items[i], &between->samples.items[i], duration_ns);
        found += run.count > 0;
        if (run.count > best.count)
            best = run;
    }
    return 2 * found >= numbers_known(&course->process_medians) ? best : (struct periodic_run){0};
}

static void find_periodic_stalls(const struct finder *finder, double duration_ns)
{
    const struct result *stalls = result_of(finder, "soak.stall");
    if (!stalls)
        return;

    const struct periodic_run run = find_periodic_run(finder, stalls, duration_ns);
    if (run.count == 0) {
        finder_note(finder,
                    say(finder, "In the soak, launches stalled for up to %s, with no period.",
                        DURATION(stalls->max)));
        return;
    }

    const double launches_a_period =
        properties_number(&stalls->observed, TOTAL_LAUNCHES_KEY) * run.period_ns / duration_ns;
    const struct finding finding = {
        .id = "periodic_stalls",
        .summary = say(finder, "A launch stalls for %s every %s, or about every %s launches.",
                       DURATION(run.stall_ns), DURATION(run.period_ns),
                       number_fixed(launches_a_period, 0).text),
        .advice = "Check what runs at that period: a monitor that polls the device, a display's "
                  "refresh, or a CPU quota of this process's container.",
        .time_lost_ns = run.stall_ns * fmax(1, RANKING_LAUNCHES / launches_a_period),
    };
    add_finding(finder, finding, "soak.stall,soak.between_stalls");
}

static void find(const struct finder *finder)
{
    const struct result *first = results_find(&finder->device->results, "soak.first");
    if (!first)
        return;

    const double duration_ns = properties_number(&first->parameters, "duration");
    find_ageing(finder, duration_ns);
    find_periodic_stalls(finder, duration_ns);
}

const struct experiment_spec soak_spec = {
    .name = "soak",
    .question = "Does it stay this fast?",
    .answers = {"soak.last", "soak.memory_growth"},
    .method_version = 1,
    .parameters = parameters,
    .placement = PLACE_APART,
    .is_on_request = true,
    .processes_key = "soak.processes",
    .estimate = estimate,
    .declare = declare_results,
    .find = find,
    .fit_defaults = fit_defaults,
};
