/* The rules that test each kernel by its results: sync_dominates (the host waits for a kernel
 * before it launches the next), short_kernels and warm_up (launches that cost more than they
 * should). */
#include "trace/analysis/findings/findings.h"

#include <math.h>

#define WARM_UP_RATIO 5.0
#define WARM_UP_SHARE 0.01
#define WARM_UP_NS (100 * NS_PER_US)

/* A kernel that a rule applies to. */
struct match {
    const struct result *driver_wait;
    const char *words;
    double lost_ns;
};

LIST_TYPE(matches, struct match);

/* All such kernels. */
struct pattern {
    struct matches matches; /* The worst first. */
    struct strings names;
    const char *kernels; /* The words of the first few. */
    struct strings evidence;
    double lost_ns;
};

/* Whether the rule applies to the kernel. It is given `driver_wait`, and fills in the rest. */
typedef bool pattern_test(const struct trace_finder *trace, struct match *kernel);

/* Another measure of the same kernel, or NULL. */
static const struct result *sibling(const struct finder *finder, const struct result *result,
                                    const char *series)
{
    return trace_sibling(&finder->device->results, result, series);
}

static double sibling_median(const struct finder *finder, const struct result *result,
                             const char *series)
{
    const struct result *other = sibling(finder, result, series);
    return other ? other->median : (double)NAN;
}

static bool launches_one_of(const struct step *step, const void *names)
{
    return step->command && strings_has(names, timeline_name(step->command));
}

static int compare_matches(const void *left_match, const void *right_match)
{
    const struct match *left = left_match;
    const struct match *right = right_match;

    /* An unknown loss counts as 0. */
    if (fmax(left->lost_ns, 0) != fmax(right->lost_ns, 0))
        return fmax(left->lost_ns, 0) < fmax(right->lost_ns, 0) ? 1 : -1;
    return (left->driver_wait > right->driver_wait) - (left->driver_wait < right->driver_wait);
}

static struct matches find_matches(const struct trace_finder *trace, pattern_test *shows_pattern)
{
    struct matches matches = {0};

    FOR_EACH (const struct result, result, &trace->finder->device->results) {
        /* Only a kernel's result has TRACE_WAITED_KEY. */
        struct match kernel = {result};
        if (trace_is_of_one_name(result, TRACE_SERIES("driver_wait")) &&
            !isnan(observed(result, TRACE_WAITED_KEY)) && shows_pattern(trace, &kernel))
            LIST_PUSH(trace->finder->arena, &matches, kernel);
    }

    LIST_SORT(&matches, compare_matches);
    return matches;
}

static struct pattern find_pattern(const struct trace_finder *trace, pattern_test *shows_pattern,
                                   const char *evidence_series)
{
    const struct finder *finder = trace->finder;
    struct pattern pattern = {find_matches(trace, shows_pattern)};
    struct strings words = {0};

    FOR_EACH (const struct match, kernel, &pattern.matches) {
        pattern.lost_ns += kernel->lost_ns;
        LIST_PUSH(finder->arena, &pattern.names, trace_command_of(kernel->driver_wait));
        if (words.count == MOST_NAMED)
            continue;

        const struct result *evidence = sibling(finder, kernel->driver_wait, evidence_series);
        LIST_PUSH(finder->arena, &words, kernel->words);
        LIST_PUSH(finder->arena, &pattern.evidence, kernel->driver_wait->id);
        if (evidence)
            LIST_PUSH(finder->arena, &pattern.evidence, evidence->id);
    }

    if (pattern.matches.count > MOST_NAMED)
        LIST_PUSH(finder->arena, &words,
                  say(finder, "and %zu more", pattern.matches.count - MOST_NAMED));
    pattern.kernels = strings_join(finder->arena, &words, ", ");
    return pattern;
}

static const char *waiting_call(const struct match *kernel)
{
    return properties_text(&kernel->driver_wait->observed, TRACE_WAITED_WITH_KEY);
}

static bool is_waited_for(const struct trace_finder *trace, struct match *kernel)
{
    const struct finder *finder = trace->finder;
    const struct result *result = kernel->driver_wait;
    const struct result *run = sibling(finder, result, TRACE_SERIES("start_to_end"));
    const double waited = observed(result, TRACE_WAITED_KEY);

    double launches = observed(result, TRACE_COMMANDS_KEY);
    if (result->status == RESULT_OK && !trace->builder->trace->is_light)
        launches = fmax((double)result->count, waited);

    kernel->lost_ns = observed(result, TRACE_WAITED_IDLE_KEY);
    kernel->words = say(finder, "%s (%s of %s)", result->label, number_fixed(waited, 0).text,
                        number_fixed(launches, 0).text);
    if (waiting_call(kernel))
        kernel->words = say(finder, "%s with %s", kernel->words, waiting_call(kernel));

    /* A program that takes turns among many kernels launches each only a few times. */
    const struct result *all =
        results_find(&finder->device->results, "trace." TRACE_ALL_KERNELS ".driver_wait");
    if (!(run && 2 * waited > launches && observed(all, TRACE_WAITED_KEY) >= FEWEST_REPEATS))
        return false;

    return isnan(kernel->lost_ns) ||
           kernel->lost_ns > WORTHWHILE_SHARE * observed(run, TRACE_TOTAL_KEY) ||
           sibling_median(finder, result, TRACE_SERIES("idle_before")) >
               WORTHWHILE_SHARE * run->median;
}

/* The latest kernel before a blocking command. */
static const struct timed_command *kernel_before(const struct timed_command *timed)
{
    enum { MOST_BETWEEN = 16 };

    for (size_t back = 1; back <= at_most(timeline_position(timed), MOST_BETWEEN); back++)
        if ((timed - back)->kind == COMMAND_KERNEL)
            return timed - back;
    return NULL;
}

static bool waits_for_one_of(const struct step *step, const void *names)
{
    const struct timed_command *kernel = NULL;
    enum call_kind kind = CALL_BLOCKING_COMMAND;

    if (step->command && step->activity == HOST_WAITS) {
        kernel = kernel_before(step->command);
    } else if (step->call && step->call->after > 0 &&
               step->call->device == step->timeline->stream->device) {
        kernel = &step->timeline->commands.items[step->call->after - 1];
        kind = step->call->kind;
    }
    return kernel && kernel->was_waited_for && kernel->waited_with == kind &&
           strings_has(names, timeline_name(kernel));
}

static const char *describe_waits(const struct trace_finder *trace, const struct pattern *found)
{
    const struct finder *finder = trace->finder;
    if (!trace->builder->trace->saw_calls)
        return say(finder,
                   "The program waits, or is too slow to keep ahead of the device, after launches "
                   "of %s. The cost is not known: the device may run other commands meanwhile.",
                   found->kernels);

    const char *cost = "";
    if (isnan(found->lost_ns) && !trace->builder->trace->is_light)
        cost = " Without usable stamps the cost is not known.";
    return say(finder, "The program waits after launches of %s.%s", found->kernels, cost);
}

void find_waits(const struct trace_finder *trace)
{
    const struct pattern found = find_pattern(trace, is_waited_for, TRACE_SERIES("idle_before"));
    if (found.matches.count == 0)
        return;

    const char *advice =
        "Wait only where the host needs a result: an in-order queue keeps the order anyway.";
    if (string_equal(waiting_call(found.matches.items), call_name(CALL_BLOCKING_COMMAND)))
        advice = "Transfer less often, or pass CL_FALSE and wait once. A read with CL_FALSE needs "
                 "pinned memory (CL_MEM_ALLOC_HOST_PTR), or it may be slower than now.";

    const bool saw_calls = trace->builder->trace->saw_calls;
    conclude(trace, (struct draft){
                        .finding = {.id = "sync_dominates",
                                    .summary = describe_waits(trace, &found),
                                    .evidence = found.evidence,
                                    .advice = advice,
                                    .time_lost_ns = saw_calls ? found.lost_ns : (double)NAN},
                        .evidence = "trace.starved",
                        .what_if = {MEND_WAITS, found.names},
                        .if_mended = "Without those waits",
                        .lost_is_gain = trace->builder->trace->is_light,
                        .is_to_change = saw_calls ? waits_for_one_of : NULL,
                        .context = &found.names,
                    });
}

/* The larger of the usual wait on the driver, and the usual enqueue call. */
static double usual_launch_ns(const struct finder *finder, const struct result *driver_wait)
{
    return fmax(driver_wait->median, sibling_median(finder, driver_wait, TRACE_SERIES("enqueue")));
}

static bool is_short(const struct trace_finder *trace, struct match *kernel)
{
    const struct finder *finder = trace->finder;
    const struct result *run = sibling(finder, kernel->driver_wait, TRACE_SERIES("start_to_end"));
    if (!run || observed(run, TRACE_COMMANDS_KEY) < FEWEST_REPEATS)
        return false;

    /* Stamps may put a part of the launch into the run, as NVIDIA's do. */
    const double hidden_ns = fmin(trace->builder->costs.empty_run_ns, run->median);
    const double run_ns = run->median - hidden_ns;
    const double launch_ns = usual_launch_ns(finder, kernel->driver_wait) + hidden_ns;
    if (run->status != RESULT_OK || !(run_ns < launch_ns))
        return false;

    kernel->lost_ns = observed(kernel->driver_wait, TRACE_LAUNCH_IDLE_KEY);
    kernel->words = say(finder, "%s (runs for %s, launched in %s)", kernel->driver_wait->label,
                        DURATION(run->median), DURATION(launch_ns));
    return trace->builder->trace->is_light ||
           kernel->lost_ns > WORTHWHILE_SHARE * run_ns * (double)run->count;
}

void find_short_kernels(const struct trace_finder *trace)
{
    const struct pattern found = find_pattern(trace, is_short, TRACE_SERIES("start_to_end"));
    if (found.matches.count == 0)
        return;

    conclude(trace, (struct draft){
                        .finding = {.id = "short_kernels",
                                    .summary = say(trace->finder,
                                                   "Kernels are short for what a launch costs: %s.",
                                                   found.kernels),
                                    .evidence = found.evidence,
                                    .advice = "Merge them, or give each launch more work.",
                                    .time_lost_ns = found.lost_ns},
                        .what_if = {MEND_SHORT_KERNELS, found.names},
                        .if_mended = "With neighbours merged in pairs",
                        .lost_is_gain = trace->builder->trace->is_light,
                        .is_to_change = launches_one_of,
                        .context = &found.names,
                    });
}

/* A driver may prepare a kernel in the first enqueue call, or after it. A kernel with only a few
 * launches has no usual cost to compare that with. */
static bool starts_slowly(const struct trace_finder *trace, struct match *kernel)
{
    const struct finder *finder = trace->finder;
    const struct result *result = kernel->driver_wait;
    const struct result *first = sibling(finder, result, TRACE_SERIES("first_launch"));
    if (!first || first->status != RESULT_OK)
        return false;

    const double processes = (double)first->count;
    const double first_ns =
        fmax(observed(first, TRACE_TOTAL_KEY), observed(first, TRACE_ENQUEUE_KEY)) / processes;
    const double usual_ns =
        result->count > 2 * first->count ? usual_launch_ns(finder, result) : (double)NAN;

    kernel->lost_ns = processes * (first_ns - fmax(usual_ns, 0));
    kernel->words = say(finder, "%s (%s%s)", result->label, DURATION(first_ns),
                        isnan(usual_ns) ? "" : say(finder, ", later %s", DURATION(usual_ns)));

    const char *whole = trace->builder->trace->is_light ? TRACE_STEADY : TRACE_SPAN;
    return kernel->lost_ns >= WARM_UP_SHARE * median_of(finder, whole) &&
           first_ns >= (isnan(usual_ns) ? NS_PER_MS : fmax(WARM_UP_RATIO * usual_ns, WARM_UP_NS));
}

static bool is_first_launch_of(const struct step *step, const void *names)
{
    return launches_one_of(step, names) && step->command->is_first;
}

/* Even a launch in the start-up delays the steady part, unless the host has waited for it. */
static bool delays_steady_part(const struct timed_command *timed)
{
    const struct steady_part *steady = &timed->timeline->steady;
    const int64_t done_ns = timed->command->row.host_done;
    return timeline_position(timed) < steady->end && (!done_ns || done_ns > steady->begin_ns);
}

static bool any_is_in_steady_part(const struct timelines *timelines, const struct strings *names)
{
    FOR_EACH (const struct timeline, timeline, timelines)
        FOR_EACH (const struct timed_command, timed, &timeline->commands)
            if (timed->is_first && delays_steady_part(timed) &&
                strings_has(names, timeline_name(timed)))
                return true;
    return false;
}

/* No gain is predicted: whether the work can be saved, or only moved, is up to the driver's cache.
 */
void find_first_launches(const struct trace_finder *trace)
{
    const struct finder *finder = trace->finder;
    const struct pattern found = find_pattern(trace, starts_slowly, TRACE_SERIES("first_launch"));
    if (found.matches.count == 0)
        return;

    conclude(
        trace,
        (struct draft){
            .finding = {.id = "warm_up",
                        .summary = say(finder, "The first launch is slow for %s. That costs %s.",
                                       found.kernels, in_all(finder, found.lost_ns)),
                        .evidence = found.evidence,
                        .advice =
                            "The driver may be compiling or loading then. Launch each kernel once "
                            "during start-up, with its real sizes, wait for it, and keep the "
                            "driver's cache on.",
                        .time_lost_ns = found.lost_ns,
                        .minor = !any_is_in_steady_part(&trace->builder->timelines, &found.names)},
            .is_to_change = is_first_launch_of,
            .context = &found.names,
        });
}
