/* short_kernels and warm_up: launches that cost more than they should. */
#include <math.h>

#include "trace/analysis/findings/pattern.h"

#define WARM_UP_RATIO 5.0
#define WARM_UP_SHARE 0.01
#define WARM_UP_NS (100 * NS_PER_US)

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
                        .is_culprit = launches_one_of,
                        .context = &found.names,
                    });
}

/* A driver may do the work in the enqueue call, or after it. Few launches have no usual cost. */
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

/* Even a launch of the start-up does, unless the host has waited for it. */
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

/* It has no gain: whether the work can be saved, or only moved, is up to the driver's cache. */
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
            .is_culprit = is_first_launch_of,
            .context = &found.names,
        });
}
