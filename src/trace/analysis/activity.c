/* The results for the start-up and the steady part: their lengths, and what the thread that
 * enqueues most was doing, in all and while the device starved. */
#include "trace/analysis/builder.h"

#include <math.h>

struct activities {
    double all_ns[HOST_ACTIVITY_COUNT];
    double starved_ns[HOST_ACTIVITY_COUNT]; /* While the device had nothing enqueued. */
};

/* Times are counted from the beginning of the steady part. */
struct tally {
    struct activities *activities;
    double reached_ns;
    double end_ns;

    /* The device is starved from this time until the thread's next enqueue call begins. */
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

/* Starved time that no step accounts for, such as that behind a user event, counts as the program's
 * own work. */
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

/* The sum over the processes. */
static struct activities activities_of(const struct timelines *timelines)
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

static const struct {
    const char *name;
    const char *label;
} activity_words[HOST_ACTIVITY_COUNT] = {
    [HOST_OWN_WORK] = {"own_work", "in its own code"},
    [HOST_WAITS] = {"waits", "in waits"},
    [HOST_ENQUEUES] = {"enqueues", "in enqueue calls"},
    [HOST_BUILDS] = {"builds", "in builds"},
    [HOST_ALLOCATIONS] = {"allocations", "in allocations"},
    [HOST_KERNEL_CREATION] = {"kernel_creation", "in creating kernels"},
    [HOST_OTHER_CALLS] = {"other_calls", "in other calls"},
    [HOST_RECORDER] = {"recorder", "in the recorder"},
    [HOST_OTHER_THREADS] = {"other_threads", "in other threads"},
};

/* Adds a result for each activity. The id in `spec` is the prefix of their ids. */
static void add_activities(struct result_builder *builder, const double *time_ns,
                           struct result spec)
{
    const char *prefix = spec.id;
    spec.role = ROLE_INFO;

    for (size_t i = 0; i < HOST_ACTIVITY_COUNT; i++) {
        spec.id = arena_format(&builder->scratch, "%s_%s", prefix, activity_words[i].name);
        spec.label = activity_words[i].label;
        if (time_ns[i] > 0)
            builder_figure(builder, round(time_ns[i]), spec);
    }
}

static void observe_predictions(struct result_builder *builder, struct properties *observed)
{
    struct arena *arena = builder->arena;
    const struct replays *replays = &builder->replays;
    const struct gain launches = predict_gain(replays, (struct what_if){MEND_FREE_LAUNCHES});

    properties_set_number(arena, observed, TRACE_UNTRACED_KEY, predict_untraced_ns(replays));
    properties_set_number(arena, observed, TRACE_LAUNCH_COST_KEY, launches.predicted_ns);
    properties_set_number(arena, observed, TRACE_DEVICE_WORK_KEY, predict_work_ns(replays));
    if (predict_why_not(replays))
        properties_set_text(arena, observed, TRACE_UNPREDICTED_KEY, predict_why_not(replays));
}

/* False where no command lies in the steady part. */
static bool add_lengths(struct result_builder *builder)
{
    double start_up_ns = 0;
    double steady_ns = 0;
    size_t commands = 0;
    FOR_EACH (const struct timeline, timeline, &builder->timelines) {
        const struct steady_part *part = &timeline->steady;
        if (part->first < part->end) {
            start_up_ns += (double)(part->begin_ns - part->origin_ns);
            steady_ns += (double)(part->end_ns - part->begin_ns);
            commands += part->end - part->first;
        }
    }

    struct result steady = builder_open(
        builder, (struct result){
                     .id = "steady",
                     .label = "steady part",
                     .description = "From the first enqueue call after the start-up to the end of "
                                    "the wait for the part's last command",
                     .role = builder->trace->is_light ? ROLE_PRIMARY : ROLE_INFO,
                 });
    if (commands > 0) {
        builder_sample(builder, &steady, steady_ns, FAULT_NONE);
        properties_set_number(builder->arena, &steady.observed, TRACE_COMMANDS_KEY,
                              (double)commands);
        observe_predictions(builder, &steady.observed);
    }
    builder_close(builder, &steady, "no command was enqueued between --from and --until");
    if (commands == 0)
        return false;

    builder_figure(builder, start_up_ns,
                   (struct result){.id = "start_up",
                                   .label = "start-up",
                                   .description = "From the first OpenCL call to the steady part",
                                   .role = ROLE_INFO});
    return true;
}

void add_steady_results(struct result_builder *builder)
{
    if (!add_lengths(builder))
        return;

    const struct activities activities = activities_of(&builder->timelines);
    add_activities(builder, activities.all_ns,
                   (struct result){.id = "steady.in",
                                   .description = "What the thread that enqueues most was doing",
                                   .part_of = TRACE_STEADY});

    if (!builder->trace->is_light && add_steady_span_results(builder))
        add_activities(builder, activities.starved_ns,
                       (struct result){.id = "steady.starved_in",
                                       .description = "What the host did while the device starved",
                                       .clock = ON_EVENT_CLOCK,
                                       .part_of = TRACE_STEADY ".starved"});
}
