/* Applies every rule to a traced device, and ranks the findings. */
#include "trace/analysis/findings/findings.h"

#include <math.h>
#include <string.h>

/* Merging kernels is a larger change than dropping waits, and includes that. So in a near tie it is
 * ranked second. */
#define MERGING_WEIGHT 0.8

/* What a finding is ranked by. One that costs no time, such as bad_timestamps, gets -1. */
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
    add_result_sites(builder);
}
