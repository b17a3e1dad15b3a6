#include "experiments/findings.h"

#define ARGUMENTS_RATIO 2.0
#define ARGUMENTS_NS (10 * NS_PER_US)
/* A slow wake-up in every launch would hide even a large cost from that ratio. */
#define LARGE_COST_RATIO 1.5
#define LARGE_COST_NS (40 * NS_PER_US)

static struct rise rise_with(const struct finder *finder, const char *series)
{
    const struct rise rise = rise_of(finder, series, ARGUMENTS_RATIO, ARGUMENTS_NS);
    return rise.last ? rise : rise_of(finder, series, LARGE_COST_RATIO, LARGE_COST_NS);
}

static const char *describe(const struct finder *finder, const struct rise *rise)
{
    return say(finder, "%s times as dear with %s",
               number_fixed(rise->last->median / rise->first->median, 1).text, rise->last->label);
}

static const char *remedy(const struct finder *finder, const struct rise *rise)
{
    const char *gain = change_text(finder, rise->last->median, rise->first->median);
    if (string_equal(rise->last->series, "arguments.bytes"))
        return say(finder, "Keep large constants in a buffer: %s a launch with %s.", gain,
                   rise->first->label);
    return say(finder, "Join buffers that go together, and pass offsets: %s a launch with %s.",
               gain, rise->first->label);
}

void arguments_findings(const struct finder *finder)
{
    const struct rise buffers = rise_with(finder, "arguments.buffers");
    const struct rise bytes = rise_with(finder, "arguments.bytes");
    if (!buffers.last && !bytes.last)
        return;

    /* Programs have many buffers far more often than the largest value that a device takes. */
    const struct rise rise = buffers.last ? buffers : bytes;
    const char *costs = describe(finder, &rise);
    if (buffers.last && bytes.last)
        costs = say(finder, "%s, and %s", costs, describe(finder, &bytes));

    const struct finding finding = {
        .id = "argument_cost",
        .summary = say(finder, "Arguments make a launch dearer: %s.", costs),
        .advice = remedy(finder, &rise),
        /* One kernel in ten is assumed to have so many. */
        .time_lost_ns = RANKING_LAUNCHES / 10 * (rise.last->median - rise.first->median),
    };
    add_finding(finder, finding, say(finder, "%s,%s", rise.last->id, rise.first->id));
}
