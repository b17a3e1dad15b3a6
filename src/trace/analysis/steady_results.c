/* Results for the start-up and the steady part. */
#include <math.h>

#include "trace/analysis/activity.h"
#include "trace/analysis/span.h"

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

/* The spec's id is the beginning of each part's. */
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
    if (predict_obstacle(replays))
        properties_set_text(arena, observed, TRACE_UNPREDICTED_KEY, predict_obstacle(replays));
}

/* False where no command lies in it. */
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
