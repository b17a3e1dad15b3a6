/* What a trace comes to, in a sentence or two. */
#include <math.h>

#include "base/number.h"
#include "compare/collection/internal.h"
#include "model/trace.h"

#define BOUND_SHARE 0.5
#define PARTLY_BOUND_SHARE 0.1
#define LONG_START_UP_NS NS_PER_S

static double observed(const struct result *steady, const char *key)
{
    return properties_number(&steady->observed, key);
}

static double median_of(const struct device_report *device, const char *id)
{
    const struct result *result = results_find_ok(&device->results, id);
    return result ? result->median : (double)NAN;
}

static struct number_text share_of(double part, double whole)
{
    return number_percent(fmax(fmin(part / whole, 1), 0));
}

/* The host's largest activity that has nothing to do with launching. */
static const struct result *find_other_activity(const struct device_report *device)
{
    static const char *const ids[] = {
        TRACE_STEADY ".in_own_work",    TRACE_STEADY ".in_builds",
        TRACE_STEADY ".in_allocations", TRACE_STEADY ".in_kernel_creation",
        TRACE_STEADY ".in_other_calls",
    };
    const struct result *largest = NULL;

    for (size_t i = 0; i < COUNT_OF(ids); i++) {
        const struct result *part = results_find_ok(&device->results, ids[i]);
        if (part && (!largest || part->median > largest->median))
            largest = part;
    }
    return largest;
}

static const char *describe_rest(struct arena *arena, const struct device_report *device,
                                 const struct result *steady)
{
    const double untraced_ns = observed(steady, TRACE_UNTRACED_KEY);
    const double work_ns = observed(steady, TRACE_DEVICE_WORK_KEY);
    const char *work =
        arena_format(arena, "The device works for %s", share_of(work_ns, untraced_ns).text);

    const struct result *host = find_other_activity(device);
    if (!host || !(host->median > PARTLY_BOUND_SHARE * untraced_ns))
        return work;
    return arena_format(arena, "%s, and the host spends %s %s", work,
                        share_of(host->median, untraced_ns).text, host->label);
}

static const char *answer_without_prediction(struct arena *arena,
                                             const struct device_report *device,
                                             const struct result *steady)
{
    const char *why = string_or(properties_text(&steady->observed, TRACE_UNPREDICTED_KEY), "");
    const char *unknown =
        arena_format(arena, "What launches cost the untraced program is not known: %s.", why);

    const double busy = median_of(device, TRACE_STEADY ".busy_share");
    if (isnan(busy))
        return unknown;
    return arena_format(arena, "%s device is busy for %s of the steady part. %s",
                        busy > 1 - PARTLY_BOUND_SHARE ? "Not launch-bound: the" : "As traced, the",
                        number_percent(busy).text, unknown);
}

static const char *verdict_on(double launch_share)
{
    if (launch_share >= BOUND_SHARE)
        return "Launch-bound";
    return launch_share >= PARTLY_BOUND_SHARE ? "Partly launch-bound" : "Not launch-bound";
}

static const char *judge_steady_part(struct arena *arena, const struct device_report *device,
                                     const struct result *steady)
{
    const double untraced_ns = observed(steady, TRACE_UNTRACED_KEY);
    const double launches_ns = observed(steady, TRACE_LAUNCH_COST_KEY);
    if (isnan(launches_ns / untraced_ns))
        return answer_without_prediction(arena, device, steady);

    return arena_format(
        arena, "%s: launching costs %s of the steady part, which untraced takes about %s. %s.",
        verdict_on(launches_ns / untraced_ns), share_of(launches_ns, untraced_ns).text,
        number_duration(untraced_ns).text, describe_rest(arena, device, steady));
}

/* Empty unless the user would rather wait for the steady part. */
static const char *describe_long_start_up(struct arena *arena, const struct trace_summary *totals,
                                          const struct result *steady)
{
    const double start_up_ns = totals->start_up ? totals->start_up->median : 0;
    if (!(start_up_ns > fmax(steady->median, LONG_START_UP_NS)))
        return "";

    const char *longer =
        arena_format(arena, " Start-up takes longer: %s", number_duration(start_up_ns).text);
    const struct trace_totals calls = totals->start_up_calls;
    if (calls.count == 0)
        return arena_format(arena, "%s.", longer);
    return arena_format(arena, "%s, with %s in %s.", longer,
                        number_duration(calls.items[0].time_ns).text, calls.items[0].result->label);
}

const char *trace_answer(struct arena *arena, const struct device_report *device,
                         const struct trace_summary *totals)
{
    const struct result *steady = results_find(&device->results, TRACE_STEADY);
    if (!steady)
        return NULL;
    if (steady->status != RESULT_OK)
        return arena_format(arena, "There is no steady part: %s.", string_or(steady->reason, ""));

    return arena_format(arena, "%s%s", judge_steady_part(arena, device, steady),
                        describe_long_start_up(arena, totals, steady));
}
