#include "experiments/findings.h"

#include <math.h>

#include "base/quantile.h"
#include "experiments/soak/period.h"
#include "experiments/soak/soak.h"

#define SLOWER_RATIO 1.5
#define SLOWER_NS (2 * NS_PER_US)
/* Each fifth of the time is slower than the one before by this ratio. */
#define STEADY_RISE 1.03
#define LEAK_BYTES 16.0
#define LEAK_TOTAL_BYTES 0x1p20

enum { FIFTHS = 5 };

/* A host's speed, or a thread's place, changes in steps and both ways. Ageing goes on and on. */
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

/* That of the process in which it was longest, if at least half of them have one. */
static struct beat find_beat(const struct finder *finder, const struct result *stalls,
                             double duration_ns)
{
    const struct result *between = result_of(finder, "soak.between_stalls");
    const struct result *course = result_of(finder, "soak.course");
    struct beat best = {0};
    if (!between || !course)
        return best;

    size_t found = 0;
    for (size_t i = 0; i < stalls->samples.count; i++) {
        const struct beat beat =
            period_find(&stalls->samples.items[i], &between->samples.items[i], duration_ns);
        found += beat.count > 0;
        if (beat.count > best.count)
            best = beat;
    }
    return 2 * found >= numbers_known(&course->process_medians) ? best : (struct beat){0};
}

static void find_periodic_stalls(const struct finder *finder, double duration_ns)
{
    const struct result *stalls = result_of(finder, "soak.stall");
    if (!stalls)
        return;

    const struct beat beat = find_beat(finder, stalls, duration_ns);
    if (beat.count == 0) {
        LIST_PUSH(finder->arena, &finder->device->notes,
                  say(finder, "In the soak, launches stalled for up to %s, with no period.",
                      DURATION(stalls->max)));
        return;
    }

    const double launches_a_period =
        properties_number(&stalls->observed, TOTAL_LAUNCHES_KEY) * beat.period_ns / duration_ns;
    const struct finding finding = {
        .id = "periodic_stalls",
        .summary = say(finder, "A launch stalls for %s every %s, or about every %s launches.",
                       DURATION(beat.stall_ns), DURATION(beat.period_ns),
                       number_fixed(launches_a_period, 0).text),
        .advice = "Check what runs at that period: a monitor that polls the device, a display's "
                  "refresh, or a CPU quota of this process's container.",
        .time_lost_ns = beat.stall_ns * fmax(1, RANKING_LAUNCHES / launches_a_period),
    };
    add_finding(finder, finding, "soak.stall,soak.between_stalls");
}

void soak_findings(const struct finder *finder)
{
    const struct result *first = results_find(&finder->device->results, "soak.first");
    if (!first)
        return;

    const double duration_ns = properties_number(&first->parameters, "duration");
    find_ageing(finder, duration_ns);
    find_periodic_stalls(finder, duration_ns);
}
