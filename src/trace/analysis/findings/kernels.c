/* The rules that test each kernel: sync_dominates (the host waits for a kernel before it launches
 * the next), short_kernels and warm_up (launches that cost more than they should). */
#include "trace/analysis/findings/findings.h"

#include <math.h>

#define WARM_UP_RATIO 5.0
#define WARM_UP_SHARE 0.01
#define WARM_UP_NS (100 * NS_PER_US)
#define WORTHWHILE_SHARE 0.1 /* Idle time matters from this share of the kernel's run time. */

/* The kernels that a rule applies to. */
struct kernels {
    const struct account *account;
    struct strings names;
    bool *has_type;       /* The same, by the account's types. */
    struct strings words; /* For the first few. */
    double lost_ns;
};

/* Gives words for the kernel, which is known by its driver_wait, or NULL if the rule does not
 * apply. */
typedef const char *kernel_test(const struct trace_finder *trace, const struct result *kernel,
                                struct kernels *found);

/* Another measure of the same kernel, or NULL. */
static const struct result *sibling(const struct trace_finder *trace, const struct result *kernel,
                                    const char *series)
{
    return trace_sibling(&trace->finder->device->results, kernel, series);
}

static double sibling_median(const struct trace_finder *trace, const struct result *kernel,
                             const char *series)
{
    const struct result *other = sibling(trace, kernel, series);
    return other ? other->median : (double)NAN;
}

/* NULL in a hand-over, and for "other-kernels". */
static const struct command_type *type_of(const struct account *account,
                                          const struct result *kernel)
{
    FOR_EACH (const struct command_type, type, &account->types)
        if (string_equal(type->name, kernel->label))
            return type;
    return NULL;
}

LIST_TYPE(candidates, struct result);

static int compare_launches(const void *left, const void *right)
{
    const double excess = observed(left, TRACE_COMMANDS_KEY) - observed(right, TRACE_COMMANDS_KEY);
    return (excess < 0) - (excess > 0);
}

/* The one that is launched most comes first. Only a kernel's result has TRACE_WAITED_KEY. */
static struct kernels find_kernels(const struct trace_finder *trace, kernel_test *test)
{
    struct arena *arena = trace->finder->arena;
    struct candidates candidates = {0};
    FOR_EACH (const struct result, result, &trace->finder->device->results)
        if (trace_is_of_one_name(result, TRACE_SERIES("driver_wait")) &&
            !isnan(observed(result, TRACE_WAITED_KEY)))
            LIST_PUSH(arena, &candidates, *result);
    LIST_SORT(&candidates, compare_launches);

    struct kernels found = {&trace->builder->account};
    found.has_type = arena_alloc(arena, found.account->types.count + 1, sizeof *found.has_type);
    FOR_EACH (const struct result, kernel, &candidates) {
        const char *words = test(trace, kernel, &found);
        const struct command_type *type = type_of(found.account, kernel);
        if (!words || !found.has_type)
            continue;

        LIST_PUSH(arena, &found.names, trace_command_of(kernel));
        if (type)
            found.has_type[type - found.account->types.items] = true;
        if (found.words.count < MOST_NAMED)
            LIST_PUSH(arena, &found.words, words);
    }

    if (found.names.count > MOST_NAMED)
        LIST_PUSH(arena, &found.words,
                  say(trace->finder, "and %zu more", found.names.count - MOST_NAMED));
    return found;
}

static bool is_one_of(const struct timed_command *timed, const struct kernels *kernels)
{
    return timed && kernels->has_type[timed->entry.type];
}

static bool launches_one_of(const struct step *step, const void *kernels)
{
    return is_one_of(step->command, kernels);
}

static const char *is_waited_for(const struct trace_finder *trace, const struct result *kernel,
                                 struct kernels *found)
{
    const struct finder *finder = trace->finder;
    const double waited = observed(kernel, TRACE_WAITED_KEY);
    const double launches = kernel->status == RESULT_OK && !trace->builder->trace->is_light
                                ? fmax((double)kernel->count, waited)
                                : observed(kernel, TRACE_COMMANDS_KEY);
    const struct command_type *type = type_of(found->account, kernel);
    if (type && type->commands == 0)
        return NULL;

    /* A program that takes turns among many kernels launches each only a few times. */
    const struct result *all =
        results_find(&finder->device->results, "trace." TRACE_ALL_KERNELS ".driver_wait");
    if (2 * waited <= launches || observed(all, TRACE_WAITED_KEY) < FEWEST_REPEATS)
        return NULL;

    const char *call = properties_text(&kernel->observed, TRACE_WAITED_WITH_KEY);
    if (!call && sibling_median(trace, kernel, TRACE_SERIES("idle_before")) <=
                     WORTHWHILE_SHARE * sibling_median(trace, kernel, TRACE_SERIES("start_to_end")))
        return NULL;
    return say(finder, "%s (%s of %s)%s%s", kernel->label, number_fixed(waited, 0).text,
               number_fixed(launches, 0).text, call ? " with " : "", call ? call : "");
}

/* The latest kernel up to so many commands back, if the host waited for it. */
static const struct timed_command *waited_kernel(const struct timed_command *timed, size_t back)
{
    enum { MOST_BETWEEN = 64 };

    for (; back <= at_most(timeline_position(timed), MOST_BETWEEN); back++)
        if ((timed - back)->kind == COMMAND_KERNEL)
            return (timed - back)->was_waited_for ? timed - back : NULL;
    return NULL;
}

static bool waits_for_one_of(const struct step *step, const void *kernels)
{
    if (step->command)
        return step->activity == HOST_WAITS && is_one_of(waited_kernel(step->command, 1), kernels);
    if (step->call->after == 0 || step->call->device != step->timeline->stream->device)
        return false;
    return is_one_of(waited_kernel(&step->timeline->commands.items[step->call->after - 1], 0),
                     kernels);
}

/* A wait costs its return and the next launch. The host could also have worked while it waited. */
static double explain_wait(const struct timed_command *timed, enum part part, const void *context)
{
    const struct kernels *kernels = context;
    const struct timed_command *kernel = waited_kernel(timed, part == PART_RETURN ? 0 : 1);
    if (part == PART_RUNNING || (part != PART_RETURN && !timed->entry.follows_wait) ||
        !is_one_of(kernel, kernels))
        return 0;

    if (part == PART_OWN_WORK)
        return (double)kernel->entry.ns[PART_RUNNING];
    return is_plain_launching(kernels->account, timed, part) ? INFINITY : 0;
}

static const char *advise_on_waits(const struct trace_finder *trace, const struct kernels *kernels)
{
    size_t counts[2] = {0}; /* Of the waits that are calls of their own, and of the commands. */
    bool reads = false;
    struct step step;
    FOR_EACH (const struct timeline, timeline, &trace->builder->timelines) {
        for (struct steps steps = steps_of_steady_part(timeline); steps_next(&steps, &step);) {
            if (waits_for_one_of(&step, kernels)) {
                counts[step.command != NULL]++;
                reads |= string_starts_with(function_name(step.function), "clEnqueueRead");
            }
        }
    }

    if (counts[0] >= counts[1])
        return "Wait only where the host needs a result: an in-order queue keeps the order anyway.";
    return say(trace->finder, "Transfer less often, or pass CL_FALSE and wait once. %s",
               reads ? "A read with CL_FALSE needs pinned memory (CL_MEM_ALLOC_HOST_PTR), or it "
                       "may be slower than now."
                     : "The host must then leave the memory alone until that wait.");
}

void find_waits(const struct trace_finder *trace)
{
    const struct finder *finder = trace->finder;
    const struct kernels found = find_kernels(trace, is_waited_for);
    if (found.names.count == 0)
        return;

    const char *names = strings_join(finder->arena, &found.words, ", ");
    const char *first = name_in_id(finder->arena, found.names.items[0]);
    struct draft draft = {
        .finding = {.id = "sync_dominates",
                    .summary = say(finder, "The program waits after launches of %s.", names),
                    .advice = advise_on_waits(trace, &found)},
        .explains = explain_wait,
        .mend = MEND_WAITS,
        .if_mended = "Without those waits",
        .is_to_change = waits_for_one_of,
        .context = &found,
    };

    if (!trace->builder->trace->saw_calls)
        draft.finding.summary =
            say(finder,
                "The program waits, or is too slow to keep ahead of the device, after launches "
                "of %s. The cost is not known: the device may run other commands meanwhile.",
                names);
    else if (isnan(found.account->quickest_start_ns))
        draft.finding.summary =
            say(finder, "%s Without usable stamps the cost is not known.", draft.finding.summary);

    if (!trace->builder->trace->saw_calls || isnan(found.account->quickest_start_ns)) {
        draft.finding.time_lost_ns = NAN;
        draft.evidence = say(finder, "trace.%s.idle_before", first);
    }
    conclude(trace, draft);
}

/* The larger of the usual wait on the driver, and the usual enqueue call. */
static double usual_launch_ns(const struct trace_finder *trace, const struct result *kernel)
{
    return fmax(kernel->median, sibling_median(trace, kernel, TRACE_SERIES("enqueue")));
}

static const char *is_short(const struct trace_finder *trace, const struct result *kernel,
                            struct kernels *found)
{
    const struct command_type *type = type_of(found->account, kernel);
    if (!type || (double)type->commands < FEWEST_REPEATS)
        return NULL;

    const double least_ns =
        account_is_brief(found->account, type) ? found->account->quickest_call_ns : 0;
    const double launch_ns = fmax(usual_launch_ns(trace, kernel), least_ns);
    if (!(type->run_ns < launch_ns))
        return NULL;
    return say(trace->finder, "%s (runs for %s, launched in %s)", kernel->label,
               DURATION(type->run_ns), DURATION(launch_ns));
}

static double explain_launch(const struct timed_command *timed, enum part part, const void *context)
{
    const struct kernels *kernels = context;
    return is_plain_launching(kernels->account, timed, part) && is_one_of(timed, kernels) ? INFINITY
                                                                                          : 0;
}

void find_short_kernels(const struct trace_finder *trace)
{
    const struct kernels found = find_kernels(trace, is_short);
    if (found.names.count == 0)
        return;

    conclude(trace,
             (struct draft){
                 .finding = {.id = "short_kernels",
                             .summary = say(trace->finder,
                                            "Kernels are short for what a launch costs: %s.",
                                            strings_join(trace->finder->arena, &found.words, ", ")),
                             .advice = "Merge them, or give each launch more work."},
                 .explains = explain_launch,
                 .saves_half = true,
                 .mend = MEND_SHORT_KERNELS,
                 .if_mended = "If each launch did the work of two",
                 .is_to_change = launches_one_of,
                 .context = &found,
             });
}

/* A driver may prepare a kernel in the first enqueue call, or after it. A kernel with only a few
 * launches has no usual cost to compare that with. */
static const char *starts_slowly(const struct trace_finder *trace, const struct result *kernel,
                                 struct kernels *found)
{
    const struct finder *finder = trace->finder;
    const struct result *first = sibling(trace, kernel, TRACE_SERIES("first_launch"));
    if (!first || first->status != RESULT_OK)
        return NULL;

    const double processes = (double)first->count;
    const double first_ns =
        fmax(observed(first, TRACE_TOTAL_KEY), observed(first, TRACE_ENQUEUE_KEY)) / processes;
    const double usual_ns =
        kernel->count > 2 * first->count ? usual_launch_ns(trace, kernel) : (double)NAN;
    const double lost_ns = processes * (first_ns - fmax(usual_ns, 0));
    if (lost_ns < WARM_UP_SHARE * found->account->steady_ns ||
        first_ns < (isnan(usual_ns) ? NS_PER_MS : fmax(WARM_UP_RATIO * usual_ns, WARM_UP_NS)))
        return NULL;

    found->lost_ns += lost_ns;
    return say(finder, "%s (%s%s)", kernel->label, DURATION(first_ns),
               isnan(usual_ns) ? "" : say(finder, ", later %s", DURATION(usual_ns)));
}

static bool is_first_launch_of(const struct step *step, const void *kernels)
{
    return launches_one_of(step, kernels) && step->command->is_first;
}

static double explain_first_launch(const struct timed_command *timed, enum part part,
                                   const void *kernels)
{
    if (!timed->is_first || !is_one_of(timed, kernels))
        return 0;
    if (part == PART_DRIVER)
        return waits_first_launch_ns(timed);
    return part == PART_ENQUEUE ? INFINITY : 0;
}

/* No gain is predicted: whether the work can be saved, or only moved, is up to the driver's cache.
 */
void find_first_launches(const struct trace_finder *trace)
{
    const struct finder *finder = trace->finder;
    const struct kernels found = find_kernels(trace, starts_slowly);
    if (found.names.count == 0)
        return;

    conclude(
        trace,
        (struct draft){
            .finding = {.id = "warm_up",
                        .summary = say(finder, "The first launch is slow for %s.",
                                       strings_join(finder->arena, &found.words, ", ")),
                        .advice =
                            "The driver may be compiling or loading then. Launch each kernel once "
                            "during start-up, with its real sizes, wait for it, and keep the "
                            "driver's cache on.",
                        .time_lost_ns = found.lost_ns},
            .evidence = say(finder, "trace.%s.first_launch",
                            name_in_id(finder->arena, found.names.items[0])),
            .explains = explain_first_launch,
            .is_fault = true,
            .is_to_change = is_first_launch_of,
            .context = &found,
        });
}
