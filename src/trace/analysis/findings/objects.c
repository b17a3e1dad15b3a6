/* host_calls and growth: a program that makes objects in its loop, or lets them pile up. */
#include "trace/analysis/findings/findings.h"

#include <math.h>

#define NOTABLE_SHARE 0.005
#define NOTABLE_RATIO 0.1 /* Of the costliest function's time. */
#define SLOWER_NS NS_PER_US
enum { FEWEST_LAUNCHES = 100, FEWEST_LIVE_OBJECTS = 1000 };

/* A driver may do a buffer's work only as it is released, but the call to change is its creation.
 */
static bool makes_with_one_of(const struct step *step, const void *context)
{
    const bool *is_named = context;
    if (step->call && step->call->kind == CALL_CREATE_BUFFER &&
        is_named[FUNCTION_clReleaseMemObject])
        return true;
    return activity_makes_objects(step->activity) && is_named[step->function];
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

static enum function costliest(const double *time_ns, const bool *is_left_out)
{
    enum function found = 0; /* It makes no object. */
    for (enum function function = 0; function < FUNCTION_COUNT; function++)
        if (!is_left_out[function] && time_ns[function] > time_ns[found])
            found = function;
    return found;
}

void find_host_calls(const struct trace_finder *trace)
{
    const struct finder *finder = trace->finder;
    const double *time_ns = trace->builder->account.making_ns;
    bool is_named[FUNCTION_COUNT] = {0};
    const enum function first = costliest(time_ns, is_named);
    if (time_ns[first] <= NOTABLE_SHARE * trace->builder->account.steady_ns)
        return;

    struct strings names = {0};
    struct strings evidence = {0};
    double lost_ns = 0;
    for (enum function next = first; time_ns[next] >= NOTABLE_RATIO * time_ns[first];
         next = costliest(time_ns, is_named)) {
        is_named[next] = true;
        lost_ns += time_ns[next];
        LIST_PUSH(finder->arena, &names, function_name(next));
        LIST_PUSH(finder->arena, &evidence, evidence_of(trace, (struct share){PART_CALLS, next}));
    }

    conclude(trace,
             (struct draft){
                 .finding = {.id = "host_calls",
                             .summary = say(
                                 finder,
                                 "After its start-up the program keeps the device waiting in %s.",
                                 strings_join(finder->arena, &names, ", ")),
                             .evidence = evidence,
                             .advice = advise_on(first),
                             .time_lost_ns = lost_ns},
                 .mend = MEND_HOST_CALLS,
                 .if_mended = "Without builds and new objects",
                 .is_to_change = makes_with_one_of,
                 .context = is_named,
             });
}

struct growth {
    double first_ns[COMMAND_PART_COUNT]; /* What a launch took at first; 0 unless it rises. */
    double leaked;
    enum held_kind object;
};

static double explain_growth(const struct timed_command *timed, enum part part, const void *growth)
{
    const double first_ns = ((const struct growth *)growth)->first_ns[part];
    return first_ns > 0 && timed->kind == COMMAND_KERNEL ? (double)timed->entry.ns[part] - first_ns
                                                         : 0;
}

static bool adds_to_growth(const struct step *step, const void *context)
{
    const struct growth *growth = context;
    if (growth->leaked < FEWEST_LIVE_OBJECTS)
        return step->command && step->command->kind == COMMAND_KERNEL;
    if (growth->object == HELD_EVENT)
        return step->command && step->command->command->gives_event;
    return step->activity ==
               (growth->object == HELD_KERNEL ? HOST_KERNEL_CREATION : HOST_ALLOCATIONS) &&
           string_starts_with(function_name(step->function), "clCreate");
}

static void find_leak(const struct timeline *timeline, struct growth *growth)
{
    const struct traced_command *commands = timeline->stream->commands.items;
    if (timeline->steady.first == timeline->steady.end)
        return;

    const struct traced_command *last = &commands[timeline->steady.end - 1];
    const double leaked =
        (double)last->live_objects - commands[timeline->steady.first].live_objects;
    if (leaked > growth->leaked) {
        growth->leaked = leaked;
        growth->object = last->commonest_object;
    }
}

/* Looks at the commonest kernel's launches: in the call, and on the driver. */
static void find_slowing(const struct trace_finder *trace, struct growth *growth,
                         struct strings *sentences)
{
    const struct finder *finder = trace->finder;
    const struct account *account = &trace->builder->account;
    const struct command_type *kernel = NULL;
    FOR_EACH (const struct command_type, type, &account->types)
        if (type->kind == COMMAND_KERNEL && (!kernel || type->commands > kernel->commands))
            kernel = type;

    for (enum part part = PART_DRIVER; kernel && part <= PART_ENQUEUE; part++) {
        const struct share share = {part, (size_t)(kernel - account->types.items)};
        const struct pattern rise = pattern_find(finder->arena, account, share, CAUSE_AGE);
        if (rise.count < FEWEST_LAUNCHES || rise.high_ns - rise.low_ns < SLOWER_NS)
            continue;

        growth->first_ns[part] = fmax(rise.low_ns, 1);
        LIST_PUSH(finder->arena, sentences,
                  say(finder, "Launches of %s get slower as the program runs: %s %s.", kernel->name,
                      change_text(finder, rise.low_ns, rise.high_ns),
                      part == PART_ENQUEUE ? "in the call" : "on the driver"));
    }
}

void find_growth(const struct trace_finder *trace)
{
    static const char *const objects[] = {"events", "buffers or images", "kernels",
                                          "of other kinds"};
    const struct finder *finder = trace->finder;
    struct growth growth = {0};
    struct strings sentences = {0};

    FOR_EACH (const struct timeline, timeline, &trace->builder->timelines)
        find_leak(timeline, &growth);

    /* Where nothing piles up, a rise has another cause, and is left to the account's findings. */
    if (growth.leaked >= FEWEST_LAUNCHES)
        find_slowing(trace, &growth, &sentences);
    if (growth.leaked >= FEWEST_LIVE_OBJECTS)
        LIST_PUSH(finder->arena, &sentences,
                  say(finder, "The steady part leaves %s more objects unreleased; most are %s.",
                      number_fixed(growth.leaked, 0).text, objects[growth.object]));
    if (sentences.count == 0)
        return;

    conclude(trace, (struct draft){
                        .finding = {.id = "growth",
                                    .summary = strings_join(finder->arena, &sentences, " "),
                                    .advice = "Release events, buffers and kernels as soon as they "
                                              "have served: drivers slow down with live objects."},
                        .explains = explain_growth,
                        .is_fault = true,
                        .is_to_change = adds_to_growth,
                        .context = &growth,
                    });
}
