#include "experiments/findings.h"

#define ARGUMENTS_RATIO 2.0
#define ARGUMENTS_NS (10 * NS_PER_US)

static const char *remedy(const struct inquiry *inquiry, const struct rise *rise)
{
    const char *gain = change_text(inquiry, rise->last->median, rise->first->median);
    if (string_equal(rise->last->series, "arguments.bytes"))
        return say(inquiry, "Keep large constants in a buffer: %s a launch with %s.", gain,
                   rise->first->label);
    return say(inquiry, "Join buffers that go together, and pass offsets: %s a launch with %s.",
               gain, rise->first->label);
}

void arguments_findings(const struct inquiry *inquiry)
{
    /* Programs have many buffers far more often than the largest value that a device takes. */
    struct rise rise = rise_of(inquiry, "arguments.buffers", ARGUMENTS_RATIO, ARGUMENTS_NS);
    if (!rise.last)
        rise = rise_of(inquiry, "arguments.bytes", ARGUMENTS_RATIO, ARGUMENTS_NS);
    if (!rise.last)
        return;

    const struct finding finding = {
        .id = "argument_cost",
        .summary =
            say(inquiry, "Arguments make a launch dearer: %s times as dear with %s.",
                number_fixed(rise.last->median / rise.first->median, 1).text, rise.last->label),
        .advice = remedy(inquiry, &rise),
        /* One kernel in ten is assumed to have so many. */
        .time_lost_ns = RANKING_LAUNCHES / 10 * (rise.last->median - rise.first->median),
    };
    add_finding(inquiry, finding, say(inquiry, "%s,%s", rise.last->id, rise.first->id));
}
