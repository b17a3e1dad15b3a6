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

/* Another measure of the same name, whatever its status. */
static const struct result *sibling(const struct inquiry *inquiry, const struct result *result,
                                    const char *series)
{
    FOR_EACH (const struct result, other, &inquiry->device->results)
        if (string_equal(other->series, series) && string_equal(other->label, result->label))
            return other;
    return NULL;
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

static const char *in_all(const struct inquiry *inquiry, double lost_ns)
{
    const double share = lost_ns / median_of(inquiry, "trace.span");
    return isnan(share) ? say(inquiry, "%s", DURATION(lost_ns))
                        : say(inquiry, "%s, %s of the span", DURATION(lost_ns),
                              number_percent(fmin(share, 1)).text);
}

/* A kernel that shows a habit. `result` is its wait on the driver. */
struct culprit {
    const struct result *result;
    const char *words;
    double lost_ns;
};

LIST_TYPE(culprits, struct culprit);

static int compare_culprits(const void *left_culprit, const void *right_culprit)
{
    const struct culprit *left = left_culprit;
    const struct culprit *right = right_culprit;
    const double left_ns = fmax(left->lost_ns, 0);
    const double right_ns = fmax(right->lost_ns, 0);
    if (left_ns != right_ns)
        return left_ns < right_ns ? 1 : -1;
    return (left->result > right->result) - (left->result < right->result);
}

struct habit {
    const struct result *worst; /* NULL where no kernel has it. */
    const char *kernels;
    struct finding finding; /* With its evidence and the time lost. */
};

typedef bool habit_test(const struct inquiry *inquiry, struct culprit *kernel);

static struct habit find_habit(const struct inquiry *inquiry, habit_test *has_habit,
                               const char *evidence_series)
{
    struct culprits culprits = {0};
    FOR_EACH (const struct result, result, &inquiry->device->results) {
        struct culprit kernel = {result};
        if (string_equal(result->series, TRACE_SERIES("driver_wait")) &&
            !string_equal(result->label, TRACE_ALL_KERNELS) &&
            !isnan(observed(result, TRACE_WAITED_KEY)) && has_habit(inquiry, &kernel))
            LIST_PUSH(inquiry->arena, &culprits, kernel);
    }
    LIST_SORT(&culprits, compare_culprits);
    struct habit habit = {culprits.count > 0 ? culprits.items[0].result : NULL};
    struct strings words = {0};
    FOR_EACH (const struct culprit, kernel, &culprits) {
        habit.finding.time_lost_ns += kernel->lost_ns;
        if (words.count == MOST_NAMED)
            continue;
        const struct result *evidence = sibling(inquiry, kernel->result, evidence_series);
        LIST_PUSH(inquiry->arena, &words, kernel->words);
        LIST_PUSH(inquiry->arena, &habit.finding.evidence, kernel->result->id);
        if (evidence)
            LIST_PUSH(inquiry->arena, &habit.finding.evidence, evidence->id);
    }
    if (culprits.count > MOST_NAMED)
        LIST_PUSH(inquiry->arena, &words,
                  say(inquiry, "and %zu more", culprits.count - MOST_NAMED));
    habit.kernels = strings_join(inquiry->arena, &words, ", ");
    return habit;
}

static bool is_waited_for(const struct inquiry *inquiry, struct culprit *kernel)
{
    const struct result *result = kernel->result;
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
    TRY(run && 2 * waited > launches && observed(all, TRACE_WAITED_KEY) >= FEWEST_LAUNCHES);
    return isnan(kernel->lost_ns) ||
           kernel->lost_ns > WORTHWHILE_SHARE * observed(run, TRACE_TOTAL_KEY) ||
           sibling_median(inquiry, result, TRACE_SERIES("idle_before")) >
               WORTHWHILE_SHARE * run->median;
}

static void find_waits(const struct inquiry *inquiry)
{
    struct habit habit = find_habit(inquiry, is_waited_for, TRACE_SERIES("idle_before"));
    if (!habit.worst)
        return;
    const char *call = properties_text(&habit.worst->observed, TRACE_WAITED_WITH_KEY);
    const char *what =
        call ? say(inquiry, "The program waits, with %s, after launches of", call)
             : "The program waits, or is too slow to keep ahead of the device, after launches of";
    const char *cost = isnan(habit.finding.time_lost_ns)
                           ? "Without usable stamps the cost is not known."
                           : say(inquiry, "That leaves the device idle for %s.",
                                 in_all(inquiry, habit.finding.time_lost_ns));
    habit.finding.id = "sync_dominates";
    habit.finding.summary = say(inquiry, "%s %s. %s", what, habit.kernels, cost);
    habit.finding.advice =
        string_equal(call, call_name(CALL_BLOCKING_COMMAND))
            ? "Pass CL_FALSE to transfers whose data the host does not need yet, and wait once."
            : "Wait only where the host needs a result: an in-order queue keeps the order anyway.";
    add_finding(inquiry, habit.finding, "trace.starved");
}

static bool is_short(const struct inquiry *inquiry, struct culprit *kernel)
{
    const struct result *result = kernel->result;
    const struct result *run = sibling(inquiry, result, TRACE_SERIES("start_to_end"));
    const double launch_ns =
        fmax(result->median, sibling_median(inquiry, result, TRACE_SERIES("enqueue")));
    TRY(run && (double)run->count >= FEWEST_LAUNCHES && run->median < launch_ns);
    kernel->lost_ns = observed(result, TRACE_LAUNCH_IDLE_KEY);
    kernel->words = say(inquiry, "%s (runs for %s, launched in %s)", result->label,
                        DURATION(run->median), DURATION(launch_ns));
    return kernel->lost_ns > WORTHWHILE_SHARE * observed(run, TRACE_TOTAL_KEY);
}

static void find_short_kernels(const struct inquiry *inquiry)
{
    struct habit habit = find_habit(inquiry, is_short, TRACE_SERIES("start_to_end"));
    if (!habit.worst)
        return;
    habit.finding.id = "short_kernels";
    habit.finding.summary =
        say(inquiry, "Kernels are shorter than their launch: %s. The launches cost the device %s.",
            habit.kernels, in_all(inquiry, habit.finding.time_lost_ns));
    habit.finding.advice = "Merge them, or give each launch more work.";
    add_finding(inquiry, habit.finding, "");
}

/* A driver may do the work in the enqueue call, or after it. Few launches have no usual cost. */
static bool starts_slowly(const struct inquiry *inquiry, struct culprit *kernel)
{
    const struct result *result = kernel->result;
    const struct result *first = sibling(inquiry, result, TRACE_SERIES("first_launch"));
    TRY(first && first->status == RESULT_OK);
    const double processes = (double)first->count;
    const double first_ns =
        fmax(observed(first, TRACE_TOTAL_KEY), observed(first, TRACE_ENQUEUE_KEY)) / processes;
    const double usual_ns =
        result->count > 2 * first->count
            ? fmax(result->median, sibling_median(inquiry, result, TRACE_SERIES("enqueue")))
            : (double)NAN;
    kernel->lost_ns = processes * (first_ns - fmax(usual_ns, 0));
    kernel->words =
        say(inquiry, "%s (%s%s%s)", result->label, DURATION(first_ns),
            isnan(usual_ns) ? "" : ", later ", isnan(usual_ns) ? "" : DURATION(usual_ns));
    return kernel->lost_ns >= WARM_UP_SHARE * median_of(inquiry, "trace.span") &&
           first_ns >= (isnan(usual_ns) ? NS_PER_MS : fmax(WARM_UP_RATIO * usual_ns, WARM_UP_NS));
}

static void find_first_launches(const struct inquiry *inquiry)
{
    struct habit habit = find_habit(inquiry, starts_slowly, TRACE_SERIES("first_launch"));
    if (!habit.worst)
        return;
    habit.finding.id = "warm_up";
    habit.finding.summary = say(inquiry, "The first launch is slow for %s. That costs %s.",
                                habit.kernels, in_all(inquiry, habit.finding.time_lost_ns));
    habit.finding.advice = "The driver may be compiling or loading then. Launch each kernel once "
                           "during start-up, with its real sizes, and keep the driver's cache on.";
    add_finding(inquiry, habit.finding, "");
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
