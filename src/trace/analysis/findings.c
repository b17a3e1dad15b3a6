/* What a traced program could do about its idle time, in the names of its own kernels. */
#include "trace/analysis/findings.h"

#include <math.h>

#include "model/trace.h"

#define FEWEST_LAUNCHES 10.0
#define WORTHWHILE_SHARE 0.1 /* Of the time for which the commands concerned ran. */
#define CROSSING_RATIO 2.0
#define CROSSING_NS (2 * NS_PER_US)
#define WARM_UP_RATIO 5.0
#define WARM_UP_SHARE 0.01
#define WARM_UP_NS (100 * NS_PER_US)
enum { MOST_NAMED = 3 };

static const struct result *sibling(const struct inquiry *inquiry, const struct result *result,
                                    const char *series)
{
    return trace_sibling(&inquiry->device->results, result, series);
}

static double sibling_median(const struct inquiry *inquiry, const struct result *result,
                             const char *series)
{
    const struct result *other = sibling(inquiry, result, series);
    return other ? other->median : (double)NAN;
}

static double observed(const struct result *result, const char *key)
{
    return result ? properties_number(&result->observed, key) : (double)NAN;
}

/* The larger of the usual wait on the driver, and the usual enqueue call. */
static double usual_launch_ns(const struct inquiry *inquiry, const struct result *driver_wait)
{
    return fmax(driver_wait->median, sibling_median(inquiry, driver_wait, TRACE_SERIES("enqueue")));
}

static const char *in_all(const struct inquiry *inquiry, double lost_ns)
{
    const double share = lost_ns / median_of(inquiry, "trace.span");
    if (isnan(share))
        return say(inquiry, "%s", DURATION(lost_ns));
    return say(inquiry, "%s, %s of the span", DURATION(lost_ns),
               number_percent(fmin(share, 1)).text);
}

/* A kernel that shows a pattern. */
struct match {
    const struct result *driver_wait;
    const char *words;
    double lost_ns;
};

LIST_TYPE(matches, struct match);

static int compare_matches(const void *left_match, const void *right_match)
{
    const struct match *left = left_match;
    const struct match *right = right_match;

    /* An unknown loss counts as 0. */
    if (fmax(left->lost_ns, 0) != fmax(right->lost_ns, 0))
        return fmax(left->lost_ns, 0) < fmax(right->lost_ns, 0) ? 1 : -1;
    return (left->driver_wait > right->driver_wait) - (left->driver_wait < right->driver_wait);
}

struct pattern {
    struct matches matches; /* The worst first. */
    const char *kernels;
    struct strings evidence;
    double lost_ns;
};

typedef bool pattern_test(const struct inquiry *inquiry, struct match *kernel);

static struct pattern find_pattern(const struct inquiry *inquiry, pattern_test *shows_pattern,
                                   const char *evidence_series)
{
    struct pattern pattern = {0};
    FOR_EACH (const struct result, result, &inquiry->device->results) {
        /* Only for kernels is it observed whether they were waited for. */
        struct match kernel = {result};
        if (trace_is_of_one_name(result, TRACE_SERIES("driver_wait")) &&
            !isnan(observed(result, TRACE_WAITED_KEY)) && shows_pattern(inquiry, &kernel))
            LIST_PUSH(inquiry->arena, &pattern.matches, kernel);
    }
    LIST_SORT(&pattern.matches, compare_matches);

    struct strings words = {0};
    FOR_EACH (const struct match, kernel, &pattern.matches) {
        pattern.lost_ns += kernel->lost_ns;
        if (words.count == MOST_NAMED)
            continue;

        const struct result *evidence = sibling(inquiry, kernel->driver_wait, evidence_series);
        LIST_PUSH(inquiry->arena, &words, kernel->words);
        LIST_PUSH(inquiry->arena, &pattern.evidence, kernel->driver_wait->id);
        if (evidence)
            LIST_PUSH(inquiry->arena, &pattern.evidence, evidence->id);
    }

    if (pattern.matches.count > MOST_NAMED)
        LIST_PUSH(inquiry->arena, &words,
                  say(inquiry, "and %zu more", pattern.matches.count - MOST_NAMED));
    pattern.kernels = strings_join(inquiry->arena, &words, ", ");
    return pattern;
}

static bool is_waited_for(const struct inquiry *inquiry, struct match *kernel)
{
    const struct result *result = kernel->driver_wait;
    const struct result *run = sibling(inquiry, result, TRACE_SERIES("start_to_end"));
    const double waited = observed(result, TRACE_WAITED_KEY);
    const double launches = result->status == RESULT_OK ? fmax((double)result->count, waited)
                                                        : observed(result, TRACE_COMMANDS_KEY);

    kernel->lost_ns = observed(result, TRACE_WAITED_IDLE_KEY);
    kernel->words = say(inquiry, "%s (%s of %s)", result->label, number_fixed(waited, 0).text,
                        number_fixed(launches, 0).text);

    /* A program that takes turns among many kernels launches each only a few times. */
    const struct result *all =
        results_find(&inquiry->device->results, "trace." TRACE_ALL_KERNELS ".driver_wait");
    if (!(run && 2 * waited > launches && observed(all, TRACE_WAITED_KEY) >= FEWEST_LAUNCHES))
        return false;

    return isnan(kernel->lost_ns) ||
           kernel->lost_ns > WORTHWHILE_SHARE * observed(run, TRACE_TOTAL_KEY) ||
           sibling_median(inquiry, result, TRACE_SERIES("idle_before")) >
               WORTHWHILE_SHARE * run->median;
}

static void find_waits(const struct inquiry *inquiry)
{
    const struct pattern found = find_pattern(inquiry, is_waited_for, TRACE_SERIES("idle_before"));
    if (found.matches.count == 0)
        return;

    const char *call =
        properties_text(&found.matches.items[0].driver_wait->observed, TRACE_WAITED_WITH_KEY);
    const char *what =
        call ? say(inquiry, "The program waits, with %s, after launches of", call)
             : "The program waits, or is too slow to keep ahead of the device, after launches of";
    const char *cost = isnan(found.lost_ns) ? "Without usable stamps the cost is not known."
                                            : say(inquiry, "That leaves the device idle for %s.",
                                                  in_all(inquiry, found.lost_ns));
    const char *advice =
        string_equal(call, call_name(CALL_BLOCKING_COMMAND))
            ? "Pass CL_FALSE to transfers whose data the host does not need yet, and wait once."
            : "Wait only where the host needs a result: an in-order queue keeps the order anyway.";

    add_finding(inquiry,
                (struct finding){
                    .id = "sync_dominates",
                    .summary = say(inquiry, "%s %s. %s", what, found.kernels, cost),
                    .evidence = found.evidence,
                    .advice = advice,
                    .time_lost_ns = found.lost_ns,
                },
                "trace.starved");
}

static bool is_short(const struct inquiry *inquiry, struct match *kernel)
{
    const struct result *run = sibling(inquiry, kernel->driver_wait, TRACE_SERIES("start_to_end"));
    const double launch_ns = usual_launch_ns(inquiry, kernel->driver_wait);
    if (!run || (double)run->count < FEWEST_LAUNCHES || !(run->median < launch_ns))
        return false;

    kernel->lost_ns = observed(kernel->driver_wait, TRACE_LAUNCH_IDLE_KEY);
    kernel->words = say(inquiry, "%s (runs for %s, launched in %s)", kernel->driver_wait->label,
                        DURATION(run->median), DURATION(launch_ns));
    return kernel->lost_ns > WORTHWHILE_SHARE * observed(run, TRACE_TOTAL_KEY);
}

static void find_short_kernels(const struct inquiry *inquiry)
{
    const struct pattern found = find_pattern(inquiry, is_short, TRACE_SERIES("start_to_end"));
    if (found.matches.count == 0)
        return;

    add_finding(
        inquiry,
        (struct finding){
            .id = "short_kernels",
            .summary =
                say(inquiry,
                    "Kernels are shorter than their launch: %s. The launches cost the device %s.",
                    found.kernels, in_all(inquiry, found.lost_ns)),
            .evidence = found.evidence,
            .advice = "Merge them, or give each launch more work.",
            .time_lost_ns = found.lost_ns,
        },
        "");
}

/* A driver may do the work in the enqueue call, or after it. Few launches have no usual cost. */
static bool starts_slowly(const struct inquiry *inquiry, struct match *kernel)
{
    const struct result *result = kernel->driver_wait;
    const struct result *first = sibling(inquiry, result, TRACE_SERIES("first_launch"));
    if (!first || first->status != RESULT_OK)
        return false;

    const double processes = (double)first->count;
    const double first_ns =
        fmax(observed(first, TRACE_TOTAL_KEY), observed(first, TRACE_ENQUEUE_KEY)) / processes;
    const double usual_ns =
        result->count > 2 * first->count ? usual_launch_ns(inquiry, result) : (double)NAN;

    kernel->lost_ns = processes * (first_ns - fmax(usual_ns, 0));
    kernel->words = say(inquiry, "%s (%s%s)", result->label, DURATION(first_ns),
                        isnan(usual_ns) ? "" : say(inquiry, ", later %s", DURATION(usual_ns)));

    return kernel->lost_ns >= WARM_UP_SHARE * median_of(inquiry, "trace.span") &&
           first_ns >= (isnan(usual_ns) ? NS_PER_MS : fmax(WARM_UP_RATIO * usual_ns, WARM_UP_NS));
}

static void find_first_launches(const struct inquiry *inquiry)
{
    const struct pattern found = find_pattern(inquiry, starts_slowly, TRACE_SERIES("first_launch"));
    if (found.matches.count == 0)
        return;

    add_finding(inquiry,
                (struct finding){
                    .id = "warm_up",
                    .summary = say(inquiry, "The first launch is slow for %s. That costs %s.",
                                   found.kernels, in_all(inquiry, found.lost_ns)),
                    .evidence = found.evidence,
                    .advice =
                        "The driver may be compiling or loading then. Launch each kernel once "
                        "during start-up, with its real sizes, and keep the driver's cache on.",
                    .time_lost_ns = found.lost_ns,
                },
                "");
}

static void find_crossings(const struct inquiry *inquiry)
{
    const struct result *across = result_of(inquiry, "trace.handover.across_queues");
    const double within_ns = median_of(inquiry, "trace.handover.same_queue");
    const double usual_ns = fmax(within_ns, 0);
    if (!across || (double)across->count < FEWEST_LAUNCHES ||
        across->median < fmax(CROSSING_RATIO * usual_ns, usual_ns + CROSSING_NS))
        return;

    const double lost_ns = (across->median - usual_ns) * (double)across->count;
    add_finding(
        inquiry,
        (struct finding){
            .id = "cross_queue_gap",
            .summary = say(
                inquiry, "Work passes from one queue to another %zu times, with a gap of %s%s: %s.",
                across->count, DURATION(across->median),
                isnan(within_ns) ? "" : say(inquiry, " (%s within a queue)", DURATION(within_ns)),
                in_all(inquiry, lost_ns)),
            .advice = "Put commands that depend on each other in one in-order queue. `cllatency "
                      "run -e gap` measures what that gains.",
            .time_lost_ns = lost_ns,
        },
        "trace.handover.across_queues,trace.handover.same_queue");
}

static void find_unflushed(const struct inquiry *inquiry)
{
    const struct result *held = result_of(inquiry, "trace.unflushed");
    if (!held || 2 * (double)held->count <= observed(held, TRACE_COMMANDS_KEY))
        return;

    const double lost_ns = observed(held, TRACE_TOTAL_KEY);
    add_finding(
        inquiry,
        (struct finding){
            .id = "needs_flush",
            .summary = say(inquiry,
                           "The driver held work until the program flushed or waited, %zu time%s, "
                           "while the device stood idle for %s.",
                           held->count, held->count == 1 ? "" : "s", in_all(inquiry, lost_ns)),
            .advice = "Call clFlush after enqueueing, before the host turns to other work.",
            .time_lost_ns = lost_ns,
        },
        "trace.unflushed,trace.driver_wait");
}

void find_in_trace(const struct inquiry *inquiry)
{
    find_waits(inquiry);
    find_short_kernels(inquiry);
    find_first_launches(inquiry);
    find_crossings(inquiry);
    find_unflushed(inquiry);
}
