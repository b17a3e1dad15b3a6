/* sync_dominates: the host waits for a kernel before it launches the next. */
#include <math.h>

#include "trace/analysis/findings/pattern.h"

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
                        .is_culprit = saw_calls ? waits_for_one_of : NULL,
                        .context = &found.names,
                    });
}
