/* host_calls and host_work: the steady part's time goes on the host, and not into launches. */
#include "trace/analysis/findings/findings.h"

#include <math.h>

#define NOTABLE_CALL_SHARE 0.005
#define OWN_WORK_SHARE 0.25

/* Own work up to this multiple of the device's work could overlap with it, and is no finding. */
#define OWN_WORK_RATIO 1.25

struct costly_call {
    enum function function;
    double time_ns;
    size_t count;
};

LIST_TYPE(costly_calls, struct costly_call);

static int compare_calls(const void *left_call, const void *right_call)
{
    const struct costly_call *left = left_call;
    const struct costly_call *right = right_call;

    if (left->time_ns != right->time_ns)
        return left->time_ns < right->time_ns ? 1 : -1;
    return (int)left->function - (int)right->function;
}

/* The costliest first. */
static struct costly_calls find_avoidable_calls(const struct trace_finder *trace)
{
    struct costly_call all[FUNCTION_COUNT] = {0};
    FOR_EACH (const struct timeline, timeline, &trace->builder->timelines) {
        struct step step;
        for (struct steps steps = steps_of_steady_part(timeline); steps_next(&steps, &step);) {
            all[step.function].function = step.function;
            all[step.function].time_ns += step.time_ns;
            all[step.function].count += step.count;
        }
    }

    const double notable_ns = NOTABLE_CALL_SHARE * median_of(trace->finder, TRACE_STEADY);
    struct costly_calls calls = {0};
    for (size_t i = 0; i < FUNCTION_COUNT; i++)
        if (activity_is_avoidable(function_activity((enum function)i)) &&
            all[i].time_ns > notable_ns)
            LIST_PUSH(trace->finder->arena, &calls, all[i]);

    LIST_SORT(&calls, compare_calls);
    return calls;
}

static bool calls_function(const struct step *step, const void *call)
{
    return step->function == ((const struct costly_call *)call)->function;
}

static const char *advise_on(enum function function)
{
    if (function_activity(function) == HOST_BUILDS)
        return "Build each program once, before the loop, and keep it. Pass values that change as "
               "a kernel's arguments, not in its source.";
    if (function_activity(function) == HOST_KERNEL_CREATION)
        return "Create each kernel once, and keep it: only its arguments need setting again.";
    return "Create buffers and queues once, before the loop, and use them again.";
}

/* Empty unless the gain is well above the time in the calls. */
static const char *explain_rest(const struct trace_finder *trace, const struct costly_calls *calls)
{
    double in_calls_ns = 0;
    FOR_EACH (const struct costly_call, call, calls)
        in_calls_ns += call->time_ns;

    const struct gain gain =
        predict_gain(&trace->builder->replays, (struct what_if){MEND_HOST_CALLS});
    if (gain.predicted_ns > 1.5 * in_calls_ns)
        return " The enqueue calls after its allocations are slow too.";
    return "";
}

void find_host_calls(const struct trace_finder *trace)
{
    const struct finder *finder = trace->finder;
    const struct costly_calls calls = find_avoidable_calls(trace);
    if (calls.count == 0)
        return;

    struct strings words = {0};
    struct strings evidence = {0};
    for (const struct costly_call *call = calls.items;
         call < calls.items + at_most(calls.count, MOST_NAMED); call++) {
        const char *name = function_name(call->function);
        LIST_PUSH(finder->arena, &words,
                  say(finder, "%s in %s (%zu×)", DURATION(call->time_ns), name, call->count));
        LIST_PUSH(finder->arena, &evidence, say(finder, "trace.call.%s", name));
    }

    const char *summary =
        say(finder, "After its start-up the program spends %s.%s",
            strings_join(finder->arena, &words, ", "), explain_rest(trace, &calls));
    conclude(trace, (struct draft){
                        .finding = {.id = "host_calls",
                                    .summary = summary,
                                    .evidence = evidence,
                                    .advice = advise_on(calls.items[0].function)},
                        .what_if = {MEND_HOST_CALLS},
                        .if_mended = "Without builds and new objects",
                        .lost_is_gain = true,
                        .is_to_change = calls_function,
                        .context = calls.items,
                    });
}

/* Whether the thread's own work before the step took at least `least_ns`. */
static bool follows_own_work(const struct step *step, const void *least_ns)
{
    return step->caller.thread == step->timeline->steady.thread &&
           step->pause_ns >= *(const double *)least_ns;
}

/* The geometric mean, in which each pause counts by its length. */
static double usual_pause_ns(const struct timelines *timelines)
{
    double sum_ns = 0;
    double weighted_logs = 0;

    FOR_EACH (const struct timeline, timeline, timelines) {
        struct step step;
        for (struct steps steps = steps_of_steady_thread(timeline); steps_next(&steps, &step);) {
            sum_ns += step.pause_ns;
            weighted_logs += step.pause_ns * log(fmax(step.pause_ns, 1));
        }
    }
    return exp(weighted_logs / fmax(sum_ns, 1));
}

void find_host_work(const struct trace_finder *trace)
{
    const struct finder *finder = trace->finder;
    const double own_ns = median_of(finder, TRACE_STEADY ".in_own_work");
    const double share = own_ns / median_of(finder, TRACE_STEADY);

    double work_ns = 0;
    FOR_EACH (const struct fitted_replay, fitted, &trace->builder->replays)
        work_ns += fitted->replay.workload.work_ns;
    if (!(share >= OWN_WORK_SHARE && own_ns > OWN_WORK_RATIO * work_ns) ||
        finder->device->timestamps.trust == TRUST_UNUSABLE)
        return;

    const double least_pause_ns = usual_pause_ns(&trace->builder->timelines) / 2;
    const char *summary = say(finder,
                              "The program spends %s, %s of the steady part, outside OpenCL: "
                              "working, or waiting for something else.",
                              DURATION(own_ns), number_percent(share).text);
    conclude(trace,
             (struct draft){
                 .finding = {.id = "host_work",
                             .summary = summary,
                             .advice = "Profile the host's code before that call, as with "
                                       "`perf record`, or move the work to other threads."},
                 .evidence = TRACE_STEADY ".in_own_work," TRACE_STEADY ".starved_in_own_work",
                 .what_if = {MEND_OWN_WORK},
                 .if_mended = "If that took no time",
                 .lost_is_gain = true,
                 .is_to_change = follows_own_work,
                 .context = &least_pause_ns,
             });
}
