/* The findings that need no rule: a part of the account that is large, and that no rule explains.
 */
#include "trace/analysis/findings/findings.h"

#include <math.h>

#define LARGE_SHARE 0.2
#define LEAST_NS NS_PER_MS /* Less is minor, however short the steady part is. */

/* Another name is given too if it holds so much of what the first does. */
#define NOTABLE_RATIO 0.25

static const struct kind {
    const char *id;
    const char *words; /* The names follow. */
    const char *advice;
} kinds[] = {
    [PART_DRIVER] = {"slow_start",
                     "The device stands idle though the next command is enqueued, before",
                     "The delay is the driver's. Try another form of the command, fewer of them, "
                     "or another driver; `cllatency run` shows whether this one is always so."},
    [PART_ENQUEUE] = {"slow_enqueue", "The device waits while the host enqueues",
                      "Enqueue fewer of them, or do the same with another kind of command."},
    [PART_RETURN] = {"slow_return", "Waits return long after the end of",
                     "Wait less often. `cllatency run -e waiting` compares the ways to wait."},
    [PART_CALLBACK] = {"late_callback", "The program rests from END until the callback of",
                       "Wait for the event with clWaitForEvents, in another thread if need be."},
    [PART_OWN_WORK] = {"host_work",
                       "The device waits for the program's own code, outside OpenCL, before",
                       "Profile the code before that call, as with `perf record`: it works, or "
                       "waits for something else. Or move it to another thread."},
    [PART_CALLS] =
        {"slow_call", "The device waits while the host is in",
         "Make the call less often: once, before the loop, if its result stays the same."},
};

static bool is_in_any(const struct step *step, const void *shares)
{
    FOR_EACH (const struct share, share, (const struct shares *)shares)
        if (share_has_step(step, share))
            return true;
    return false;
}

/* Whether the thread's own work before the step took at least `least_ns`. */
static bool follows_own_work(const struct step *step, const void *least_ns)
{
    return step->pause_ns - step->caller.recorder_ns - step->caller.brief_ns >=
           *(const double *)least_ns;
}

/* Half of the geometric mean, in which each pause counts by its length. */
static double least_long_pause_ns(const struct timelines *timelines)
{
    double sum_ns = 0;
    double weighted_logs = 0;
    struct step step;

    FOR_EACH (const struct timeline, timeline, timelines) {
        for (struct steps steps = steps_of_steady_thread(timeline); steps_next(&steps, &step);) {
            sum_ns += step.pause_ns;
            weighted_logs += step.pause_ns * log(fmax(step.pause_ns, 1));
        }
    }
    return exp(weighted_logs / fmax(sum_ns, 1)) / 2;
}

static struct draft describe(const struct trace_finder *trace, const struct shares *named)
{
    const struct finder *finder = trace->finder;
    const struct account *account = &trace->builder->account;
    const enum part part = named->items[0].part;

    struct strings words = {0};
    struct strings evidence = {0};
    FOR_EACH (const struct share, share, named) {
        const char *name = share_name(account, *share);
        if (part == PART_ENQUEUE)
            name = say(finder, "%s with %s", name,
                       function_name(account->types.items[share->owner].function));
        LIST_PUSH(finder->arena, &words,
                  named->count > 1 ? say(finder, "%s (%s)", name, DURATION(share->ns)) : name);
        LIST_PUSH(finder->arena, &evidence, evidence_of(trace, *share));
    }
    LIST_PUSH(finder->arena, &evidence, part_id(finder->arena, part));

    const char *pattern = pattern_describe(finder->arena, account, named->items[0]);
    return (struct draft){
        .finding = {.id = kinds[part].id,
                    .summary = say(finder, "%s %s.%s%s", kinds[part].words,
                                   strings_join(finder->arena, &words, ", "), *pattern ? " " : "",
                                   pattern),
                    .advice = kinds[part].advice},
        .evidence = strings_join(finder->arena, &evidence, ","),
        .is_to_change = is_in_any,
        .context = named,
    };
}

static void find_in_part(const struct trace_finder *trace, enum part part)
{
    const struct account *account = &trace->builder->account;
    const double large_ns = LARGE_SHARE * (account->steady_ns - account->ns[PART_RECORDER]);
    if (account->ns[part] < large_ns)
        return;

    struct shares shares = account_shares(trace->finder->arena, account, part, true);
    double left_ns = 0;
    size_t notable = 0;
    FOR_EACH (const struct share, share, &shares) {
        left_ns += share->ns;
        notable += share->ns >= NOTABLE_RATIO * shares.items[0].ns;
    }
    if (left_ns <= fmin(large_ns, account->ns[part] / 2))
        return;

    shares.count = at_most(notable, MOST_NAMED);
    struct draft draft = describe(trace, &shares);
    draft.finding.time_lost_ns = left_ns;
    draft.finding.minor = left_ns < LEAST_NS;

    const double least_pause_ns =
        part == PART_OWN_WORK ? least_long_pause_ns(account->timelines) : 0;
    if (part == PART_OWN_WORK) {
        draft.mend = MEND_OWN_WORK;
        draft.if_mended = "If that took no time";
        draft.is_to_change = follows_own_work;
        draft.context = &least_pause_ns;
    }
    conclude(trace, draft);
}

void find_large_shares(const struct trace_finder *trace)
{
    for (enum part part = PART_DRIVER; part <= PART_CALLS; part++)
        find_in_part(trace, part);
}
