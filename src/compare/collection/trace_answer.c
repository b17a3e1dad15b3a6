/* What a trace comes to, in a sentence or two. */
#include <math.h>
#include <string.h>

#include "base/number.h"
#include "compare/collection/internal.h"
#include "model/trace.h"

#define NOTABLE_BRIEF_SHARE 0.01
#define BOUND_SHARE 0.5
#define PARTLY_BOUND_SHARE 0.1
#define NEARLY_ALL 0.95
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

static const char *verdict_on(double launch_share, double unknown_share)
{
    if (launch_share >= BOUND_SHARE)
        return "Launch-bound";
    if (unknown_share >= PARTLY_BOUND_SHARE && launch_share + unknown_share >= BOUND_SHARE)
        return "Too few stamps for a verdict";
    return launch_share >= PARTLY_BOUND_SHARE ? "Partly launch-bound" : "Not launch-bound";
}

static bool is_in_a_finding(const struct device_report *device, const char *sentence)
{
    FOR_EACH (const struct finding, finding, &device->findings)
        if (!finding->minor && finding->summary && strstr(finding->summary, sentence))
            return true;
    return false;
}

/* The largest part is the one that says what it goes with. That concerns its first share. */
static const char *describe_largest(struct arena *arena, const struct device_report *device,
                                    double whole_ns)
{
    FOR_EACH (const struct result, part, &device->results) {
        const char *pattern = properties_text(&part->observed, TRACE_GOES_WITH_KEY);
        if (!pattern || part->status != RESULT_OK)
            continue;

        const struct result *share = part + 1;
        const char *owner = "";
        if (share < device->results.items + device->results.count &&
            string_equal(share->part_of, part->id))
            owner = arena_format(arena, " (%s%s)",
                                 share->median < NEARLY_ALL * part->median ? "led by " : "",
                                 share->label);

        const bool is_new = *pattern && !is_in_a_finding(device, pattern);
        return arena_format(arena, " The largest share, %s, is %s%s.%s%s",
                            share_of(part->median, whole_ns).text, part->label, owner,
                            is_new ? " " : "", is_new ? pattern : "");
    }
    return "";
}

/* A trace of 1.1.0 has no account, and its figures are those of the untraced program. */
static const char *judge_steady_part(struct arena *arena, const struct device_report *device,
                                     const struct result *steady)
{
    const double untraced_ns = observed(steady, TRACE_UNTRACED_KEY);
    const double recorder_ns = fmax(median_of(device, TRACE_ACCOUNT ".recorder"), 0);
    const double unknown_ns = fmax(median_of(device, TRACE_ACCOUNT ".unknown"), 0);
    const double account_ns = median_of(device, TRACE_ACCOUNT);
    const double whole_ns = isnan(account_ns) ? untraced_ns : account_ns - recorder_ns;
    const double launches_ns = observed(steady, TRACE_LAUNCH_COST_KEY);
    if (isnan(launches_ns / whole_ns))
        return "What launching costs the steady part is not known.";

    const char *unknown = "";
    if (unknown_ns >= PARTLY_BOUND_SHARE * whole_ns)
        unknown =
            arena_format(arena, " Another %s has no stamps.", share_of(unknown_ns, whole_ns).text);
    const double work_ns = observed(steady, TRACE_DEVICE_WORK_KEY);
    const double brief_ns = median_of(device, TRACE_ACCOUNT ".running") - work_ns;
    const char *brief = "";
    if (brief_ns >= NOTABLE_BRIEF_SHARE * whole_ns)
        brief = arena_format(arena, " Launching includes the %s in which very short commands run.",
                             number_duration(brief_ns).text);
    const char *untraced = "";
    if (!isnan(untraced_ns))
        untraced = arena_format(arena, " Untraced, the steady part takes about %s.",
                                number_duration(untraced_ns).text);

    return arena_format(
        arena, "%s: launching takes %s of the steady part, and the device works for %s.%s%s%s%s",
        verdict_on(launches_ns / whole_ns, unknown_ns / whole_ns),
        share_of(launches_ns, whole_ns).text, share_of(work_ns, whole_ns).text, brief, unknown,
        describe_largest(arena, device, account_ns), untraced);
}

static const char *describe_no_gains(struct arena *arena, const struct result *steady)
{
    const char *why = properties_text(&steady->observed, TRACE_UNPREDICTED_KEY);
    return why ? arena_format(arena, " No gains are predicted: %s.", why) : "";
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

    return arena_format(arena, "%s%s%s", judge_steady_part(arena, device, steady),
                        describe_no_gains(arena, steady),
                        describe_long_start_up(arena, totals, steady));
}
