#include "trace/analysis/activity.h"

#include <math.h>

#include "trace/analysis/steady.h"
#include "trace/analysis/steps.h"

/* Times are counted from the beginning of the steady part. */
struct tally {
    struct activities *activities;
    double reached_ns;
    double end_ns;

    /* The device was starved for so long before the thread's next enqueue call began. */
    double starved_from_ns;
};

static double since_begin_ns(const struct timeline *timeline, int64_t time_ns)
{
    return (double)(time_ns - timeline->steady.begin_ns);
}

/* Calls overlap where a driver calls the program back, so the tally never goes backwards. */
static void spend_until(struct tally *tally, enum host_activity activity, double until_ns)
{
    until_ns = fmin(until_ns, tally->end_ns);
    if (until_ns <= tally->reached_ns)
        return;

    const double starved_ns = until_ns - fmax(tally->reached_ns, tally->starved_from_ns);
    tally->activities->all_ns[activity] += until_ns - tally->reached_ns;
    tally->activities->starved_ns[activity] += fmax(starved_ns, 0);
    tally->reached_ns = until_ns;
}

static double next_starvation_ns(const struct timeline *timeline, size_t position)
{
    for (; position < timeline->steady.end; position++) {
        const struct timed_command *timed = &timeline->commands.items[position];
        if (timed->command->caller.thread == timeline->steady.thread)
            return since_begin_ns(timeline, timed->command->row.host_begin) -
                   (double)timed->part_ns[SPAN_STARVED];
    }
    return INFINITY;
}

static void add_steps(const struct timeline *timeline, struct activities *activities)
{
    struct tally tally = {activities, 0, since_begin_ns(timeline, timeline->steady.end_ns),
                          INFINITY};
    struct step step;

    for (struct steps steps = steps_of_steady_thread(timeline); steps_next(&steps, &step);) {
        const double begin_ns = since_begin_ns(timeline, step.begin_ns);
        const double end_ns = since_begin_ns(timeline, step.end_ns);

        spend_until(&tally, HOST_RECORDER,
                    fmin(tally.reached_ns + step.caller.recorder_ns, begin_ns));
        spend_until(&tally, HOST_OWN_WORK, end_ns - step.time_ns);
        if (step.command)
            tally.starved_from_ns = next_starvation_ns(timeline, steps.next_command);
        spend_until(&tally, step.activity, end_ns);
    }
    spend_until(&tally, HOST_OWN_WORK, tally.end_ns);
}

/* What no step accounts for, such as the time behind a user event, is the program's own. */
static void add_remainder(const struct timeline *timeline, struct activities *activities)
{
    double *starved_ns = activities->starved_ns;
    double unaccounted_ns = 0;

    FOR_EACH_STEADY (timed, timeline) {
        if (timeline_position(timed) == timeline->steady.first)
            continue;

        if (timed->command->caller.thread == timeline->steady.thread)
            unaccounted_ns += (double)timed->part_ns[SPAN_STARVED];
        else
            starved_ns[HOST_OTHER_THREADS] += (double)timed->part_ns[SPAN_STARVED];
    }

    for (size_t i = 0; i < HOST_OTHER_THREADS; i++)
        unaccounted_ns -= starved_ns[i];
    starved_ns[HOST_OWN_WORK] += fmax(unaccounted_ns, 0);
}

struct activities activities_of(const struct timelines *timelines)
{
    struct activities sum = {0};

    FOR_EACH (const struct timeline, timeline, timelines) {
        struct activities own = {0};
        if (timeline->steady.first < timeline->steady.end) {
            add_steps(timeline, &own);
            add_remainder(timeline, &own);
        }

        for (size_t i = 0; i < HOST_ACTIVITY_COUNT; i++) {
            sum.all_ns[i] += own.all_ns[i];
            sum.starved_ns[i] += own.starved_ns[i];
        }
    }
    return sum;
}
