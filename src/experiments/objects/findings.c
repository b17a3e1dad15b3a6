#include "experiments/findings.h"

#define GROWTH_RATIO 2.0
#define GROWTH_NS (10 * NS_PER_US)

static const char *alive(const struct finder *finder, const struct result *point)
{
    return say(finder, "%zu %s alive", (size_t)point->x, point->x_unit);
}

static double growth_ns(const struct rise *rise)
{
    return rise->last ? rise->last->median - rise->first->median : 0;
}

static void find_growth(const struct finder *finder)
{
    const struct rise buffers = rise_of(finder, "objects.live_buffers", GROWTH_RATIO, GROWTH_NS);
    const struct rise events = rise_of(finder, "objects.live_events", GROWTH_RATIO, GROWTH_NS);
    const struct rise *rise = growth_ns(&events) > growth_ns(&buffers) ? &events : &buffers;
    if (!rise->last)
        return;

    const char *remedy = "Carve small buffers out of a large one";
    if (rise == &events)
        remedy = "Release each event once it has served";

    const struct finding finding = {
        .id = "grows_with_objects",
        .summary = say(finder, "With %s, a launch and a small read take %s times as long.",
                       alive(finder, rise->last),
                       number_fixed(rise->last->median / rise->first->median, 1).text),
        .advice = say(finder, "%s: %s with %s.", remedy,
                      change_text(finder, rise->last->median, rise->first->median),
                      alive(finder, rise->first)),
        .time_lost_ns = RANKING_LAUNCHES * growth_ns(rise),
    };
    add_finding(finder, finding, say(finder, "%s,%s", rise->last->id, rise->first->id));
}

/* Only the smallest number that was too many. */
static void note_exhaustion(const struct finder *finder, const char *series)
{
    FOR_EACH (const struct result, point, &finder->device->results) {
        if (string_equal(point->series, series) && point->status == RESULT_UNSUPPORTED) {
            LIST_PUSH(finder->arena, &finder->device->notes,
                      say(finder, "With %s, %s.", alive(finder, point), point->reason));
            return;
        }
    }
}

void objects_findings(const struct finder *finder)
{
    find_growth(finder);
    note_exhaustion(finder, "objects.live_buffers");
    note_exhaustion(finder, "objects.live_events");
}
