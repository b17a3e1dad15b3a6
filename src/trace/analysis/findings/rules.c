/* Applies every rule to a traced device, and ranks the findings. */
#include "trace/analysis/findings/findings.h"

#include <math.h>
#include <string.h>

/* A remedy that was seen not to help comes after the others, and so does a finding that costs no
 * time, such as bad_timestamps. A remedy may gain more than its calls cost. */
static double worth_ns(const struct finding *finding)
{
    if (finding->predicted_gain_low_ns <= 0)
        return 0;
    return fmax(fmax(finding->time_lost_ns, finding->predicted_gain_ns), -1);
}

static int compare_findings(const void *left_finding, const void *right_finding)
{
    const struct finding *left = left_finding;
    const struct finding *right = right_finding;
    const double excess_ns = worth_ns(left) - worth_ns(right);

    if (left->minor != right->minor)
        return left->minor ? 1 : -1;
    if (excess_ns != 0)
        return excess_ns < 0 ? 1 : -1;
    return strcmp(left->id, right->id);
}

void add_trace_findings(const struct result_builder *builder, const struct machine *host)
{
    /* Faults come first, so that no remedy for ordinary launches claims their time. */
    static void (*const rules[])(const struct trace_finder *) = {
        find_first_launches, find_unflushed,       find_crossings,
        find_growth,         find_small_transfers, find_waits,
        find_short_kernels,  find_host_calls,      find_large_shares,
    };
    const struct finder finder = {builder->arena, host, builder->device};
    const struct trace_finder trace = {&finder, builder};

    find_bad_timestamps(&finder);
    find_noisy_host(&finder);

    /* A hand-over has no account, since a command that it left out may fill any gap. */
    if (!builder->trace->saw_calls)
        find_waits(&trace);
    for (size_t i = 0; builder->account.steady_ns > 0 && i < COUNT_OF(rules); i++)
        rules[i](&trace);

    add_result_sites(builder);
}

static bool has_gain(const struct finding *finding)
{
    return finding->predicted_gain_low_ns > 0 && !finding->minor;
}

void rank_trace_findings(struct device_report *device)
{
    struct findings *findings = &device->findings;
    LIST_SORT(findings, compare_findings);

    /* The findings with a measured gain trade places, so that the largest gain comes first. */
    for (size_t first = 0; first < findings->count; first++) {
        for (size_t later = first + 1; later < findings->count; later++) {
            const struct finding one = findings->items[first];
            const struct finding other = findings->items[later];
            if (has_gain(&one) && has_gain(&other) &&
                other.predicted_gain_ns > one.predicted_gain_ns) {
                findings->items[first] = other;
                findings->items[later] = one;
            }
        }
    }
}
