/* Completes a rule's draft of a finding: predicts its gain, and adds its sites. */
#include "trace/analysis/findings/findings.h"

#include <math.h>

#define MINOR_SHARE 0.02

double observed(const struct result *result, const char *key)
{
    return result ? properties_number(&result->observed, key) : (double)NAN;
}

const char *in_all(const struct finder *finder, double lost_ns)
{
    const double share = lost_ns / median_of(finder, TRACE_SPAN);
    if (isnan(share))
        return say(finder, "%s", DURATION(lost_ns));
    return say(finder, "%s, %s of the span", DURATION(lost_ns),
               number_percent(fmin(share, 1)).text);
}

static void add_gain(const struct trace_finder *trace, struct draft *draft, double gain_ns)
{
    const double untraced_ns = predict_untraced_ns(&trace->builder->replays);
    struct finding *finding = &draft->finding;

    /* "100% less" would be untrue beside the time that is left. */
    const double share = fmin(gain_ns / untraced_ns, 0.99);
    finding->minor |= share < MINOR_SHARE;
    finding->summary = say(trace->finder, "%s %s, the steady part would take about %s less: %s.",
                           finding->summary, draft->if_mended, number_percent(share).text,
                           change_text(trace->finder, untraced_ns, untraced_ns - gain_ns));
}

void conclude(const struct trace_finder *trace, struct draft draft)
{
    const struct finder *finder = trace->finder;
    struct finding *finding = &draft.finding;
    struct gain gain = {NAN, NAN};
    if (draft.what_if.mend != MEND_NOTHING && trace->builder->replays.count > 0)
        gain = predict_gain(&trace->builder->replays, draft.what_if);

    if (draft.lost_is_gain)
        finding->time_lost_ns = gain.rough_ns;
    if (isnan(gain.predicted_ns))
        finding->minor |= finding->time_lost_ns < MINOR_SHARE * median_of(finder, TRACE_STEADY);
    else
        add_gain(trace, &draft, gain.predicted_ns);

    if (draft.is_to_change)
        finding->sites = sample_sites(trace, draft.is_to_change, draft.context);

    struct findings *findings = &finder->device->findings;
    const size_t position = findings->count;
    add_finding(finder, *finding, string_or(draft.evidence, ""));
    if (position < findings->count)
        findings->items[position].predicted_gain_ns = gain.predicted_ns;
}
