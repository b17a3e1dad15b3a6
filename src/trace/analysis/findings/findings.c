#include "trace/analysis/findings/findings.h"

#include <math.h>
#include <string.h>

#include "trace/analysis/findings/topics.h"

#define MINOR_SHARE 0.02

/* Merging kernels is the larger change, and takes the waits between them out as well. So in a near
 * tie it comes second. */
#define MERGING_WEIGHT 0.8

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

    if (draft.is_culprit)
        finding->sites = sample_sites(trace, draft.is_culprit, draft.context);

    struct findings *findings = &finder->device->findings;
    const size_t position = findings->count;
    add_finding(finder, *finding, string_or(draft.evidence, ""));
    if (position < findings->count)
        findings->items[position].predicted_gain_ns = gain.predicted_ns;
}

/* -1 for those that cost no time, but limit what the figures are worth. */
static double worth_ns(const struct finding *finding)
{
    const bool is_merging = string_equal(finding->id, "short_kernels");
    if (!isnan(finding->predicted_gain_ns))
        return finding->predicted_gain_ns * (is_merging ? MERGING_WEIGHT : 1);

    /* Merging in pairs saves only half of what the launches lose. */
    return fmax(finding->time_lost_ns * (is_merging ? 0.5 : 1), -1);
}

static int compare_findings(const void *left_finding, const void *right_finding)
{
    const struct finding *left = left_finding;
    const struct finding *right = right_finding;

    if (left->minor != right->minor)
        return left->minor ? 1 : -1;
    if (worth_ns(left) != worth_ns(right))
        return worth_ns(left) < worth_ns(right) ? 1 : -1;
    return strcmp(left->id, right->id);
}

/* Each of these rests on idle time, which a command that was not handed over could explain. */
static void find_among_all_commands(const struct trace_finder *trace)
{
    find_short_kernels(trace);
    find_first_launches(trace);
    find_crossings(trace);
    find_unflushed(trace);
    find_small_transfers(trace);
    find_host_calls(trace);
    find_host_work(trace);
    find_growth(trace);
}

void add_trace_findings(const struct result_builder *builder, const struct machine *host)
{
    const struct finder finder = {builder->arena, host, builder->device};
    struct findings *findings = &builder->device->findings;

    find_bad_timestamps(&finder);
    find_noisy_host(&finder);

    const struct trace_finder trace = {&finder, builder};
    find_waits(&trace);
    if (builder->trace->saw_calls)
        find_among_all_commands(&trace);
    LIST_SORT(findings, compare_findings);
}
