#include "experiments/findings.h"

#define GROWTH_RATIO 2.0
#define GROWTH_NS (10 * NS_PER_US)

static const char *alive(const struct inquiry *inquiry, const struct result *point)
{
    return say(inquiry, "%zu %s alive", (size_t)point->x, point->x_unit);
}

static double growth_ns(const struct rise *rise)
{
    return rise->last ? rise->last->median - rise->first->median : 0;
}

static void find_growth(const struct inquiry *inquiry)
{
    const struct rise buffers = rise_of(inquiry, "objects.live_buffers", GROWTH_RATIO, GROWTH_NS);
    const struct rise events = rise_of(inquiry, "objects.live_events", GROWTH_RATIO, GROWTH_NS);
    const struct rise *rise = growth_ns(&events) > growth_ns(&buffers) ? &events : &buffers;
    if (!rise->last)
        return;

    const char *remedy = "Carve small buffers out of a large one";
    if (rise == &events)
        remedy = "Release each event once it has served";

    const struct finding finding = {
        .id = "grows_with_objects",
        .summary = say(inquiry, "With %s, a launch and a small read take %s times as long.",
                       alive(inquiry, rise->last),
                       number_fixed(rise->last->median / rise->first->median, 1).text),
        .advice = say(inquiry, "%s: %s with %s.", remedy,
                      change_text(inquiry, rise->last->median, rise->first->median),
                      alive(inquiry, rise->first)),
        .time_lost_ns = RANKING_LAUNCHES * growth_ns(rise),
    };
    add_finding(inquiry, finding, say(inquiry, "%s,%s", rise->last->id, rise->first->id));
}

/* Only the smallest number that was too many. */
static void note_exhaustion(const struct inquiry *inquiry, const char *series)
{
    FOR_EACH (const struct result, point, &inquiry->device->results) {
        if (string_equal(point->series, series) && point->status == RESULT_UNSUPPORTED) {
            LIST_PUSH(inquiry->arena, &inquiry->device->notes,
                      say(inquiry, "With %s, %s.", alive(inquiry, point), point->reason));
            return;
        }
    }
}

void objects_findings(const struct inquiry *inquiry)
{
    find_growth(inquiry);
    note_exhaustion(inquiry, "objects.live_buffers");
    note_exhaustion(inquiry, "objects.live_events");
}
