/* The results for the start-up and the steady part: their lengths, the account's shares, and what
 * the thread that enqueues most was doing. */
#include "trace/analysis/builder.h"

#include <math.h>

/* A smaller share of one name or function gets no result. */
#define SMALLEST_SHARE 0.01

static const struct {
    const char *name;
    const char *label;
    const char *description;
} part_words[PART_COUNT] = {
    [PART_RUNNING] = {"running", "commands running", "Time in which a command ran"},
    [PART_DRIVER] = {"on_driver", "waiting on the driver",
                     "The device was idle, though a command that the program awaited was enqueued"},
    [PART_ENQUEUE] = {"enqueueing", "enqueue calls",
                      "The device was idle, and the host in a command's enqueue call"},
    [PART_RETURN] = {"returning", "from END until a wait returns",
                     "The device was idle, and the host still in a wait"},
    [PART_CALLBACK] = {"callbacks", "from END until a callback",
                       "The device was idle, and the program rested until a callback"},
    [PART_OWN_WORK] = {"own_work", "the program's own code",
                       "The device was idle, and the host outside OpenCL"},
    [PART_CALLS] = {"calls", "other OpenCL calls",
                    "The device was idle, and the host in a call that enqueues no command"},
    [PART_RECORDER] = {"recorder", "cllatency's own recorder",
                       "The device was idle, and the host in cllatency's recorder"},
    [PART_UNKNOWN] = {"unknown", "without stamps", "A command without stamps may have run"},
};

const char *part_id(struct arena *arena, enum part part)
{
    return arena_format(arena, TRACE_ACCOUNT ".%s", part_words[part].name);
}

/* The builder puts "trace." before an id. */
static const char *short_id(const char *id)
{
    return id + sizeof TRACE_EXPERIMENT;
}

static void add_share(struct result_builder *builder, struct share share)
{
    struct arena *arena = builder->arena;
    const char *whole = part_id(arena, share.part);
    const char *name = share_name(&builder->account, share);
    const char *id = share.part == PART_CALLS
                         ? arena_format(arena, "%s.%s", short_id(whole), name)
                         : arena_format(arena, "%s.account_%s", name_in_id(arena, name),
                                        part_words[share.part].name);

    struct result *result =
        builder_figure(builder, round(share.ns),
                       (struct result){.id = id,
                                       .label = name,
                                       .description = part_words[share.part].description,
                                       .role = ROLE_INFO,
                                       .part_of = whole});
    if (result && share.part != PART_CALLS)
        properties_set_text(arena, &result->parameters, TRACE_COMMAND_KEY, name);
}

static void add_part(struct result_builder *builder, enum part part, bool is_largest)
{
    struct arena *arena = builder->arena;
    const struct account *account = &builder->account;
    const struct shares shares = account_shares(&builder->scratch, account, part, false);
    struct result *result =
        builder_figure(builder, round(account->ns[part]),
                       (struct result){.id = short_id(part_id(arena, part)),
                                       .label = part_words[part].label,
                                       .description = part_words[part].description,
                                       .role = ROLE_INFO,
                                       .part_of = TRACE_ACCOUNT});

    if (result && is_largest && shares.count > 0)
        properties_set_text(arena, &result->observed, TRACE_GOES_WITH_KEY,
                            pattern_describe(arena, account, shares.items[0]));

    FOR_EACH (const struct share, share, &shares)
        if (part != PART_OWN_WORK && share->ns >= SMALLEST_SHARE * account->steady_ns)
            add_share(builder, *share);
}

static void add_account(struct result_builder *builder)
{
    const struct account *account = &builder->account;
    builder_figure(builder, account->steady_ns,
                   (struct result){.id = short_id(TRACE_ACCOUNT),
                                   .label = "steady part, by owner",
                                   .description = "The steady part, split into shares that add up",
                                   .role = ROLE_INFO});

    enum part largest = PART_RUNNING;
    for (enum part part = 0; part < PART_COUNT; part++)
        if (account->ns[part] > account->ns[largest])
            largest = part;

    for (enum part part = 0; part < PART_COUNT; part++)
        if (account->ns[part] >= 1)
            add_part(builder, part, part == largest);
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

/* The recorder has held the program up only as long as the device waited for the host. What events
 * cost the driver is left out, as a light trace has few. */
static double light_untraced_ns(const struct account *account)
{
    const double on_host_ns = account->steady_ns - account_work_ns(account) -
                              account->ns[PART_DRIVER] - account->ns[PART_RETURN];
    const double recorder_ns = fmin(account->activity_ns[HOST_RECORDER], on_host_ns);
    return account->steady_ns - fmax(recorder_ns, account->ns[PART_RECORDER]);
}

static void observe_answer(struct result_builder *builder, struct properties *observed)
{
    struct arena *arena = builder->arena;
    const struct account *account = &builder->account;
    properties_set_number(arena, observed, TRACE_LAUNCH_COST_KEY,
                          round(account_launching_ns(account)));
    properties_set_number(arena, observed, TRACE_DEVICE_WORK_KEY, round(account_work_ns(account)));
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
        observe_answer(builder, &steady.observed);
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

    add_account(builder);
    add_activities(builder, builder->account.activity_ns,
                   (struct result){.id = "steady.in",
                                   .description = "What the thread that enqueues most was doing",
                                   .part_of = TRACE_STEADY});

    if (!builder->trace->is_light && add_steady_span_results(builder))
        add_activities(builder, builder->account.starved_ns,
                       (struct result){.id = "steady.starved_in",
                                       .description = "What the host did while the device starved",
                                       .clock = ON_EVENT_CLOCK,
                                       .part_of = TRACE_STEADY ".starved"});
}

void add_predictions(struct result_builder *builder)
{
    struct gains *gains = builder->gains;
    struct result *steady =
        (struct result *)results_find_ok(&builder->device->results, TRACE_STEADY);
    if (!steady)
        return;

    if (builder->trace->is_light)
        gains->untraced_ns = light_untraced_ns(&builder->account);
    if (gains->loop.timeline)
        gains_measure(gains);

    properties_set_number(builder->arena, &steady->observed, TRACE_UNTRACED_KEY,
                          round(gains->untraced_ns));
    if (gains->why_not)
        properties_set_text(builder->arena, &steady->observed, TRACE_UNPREDICTED_KEY,
                            gains->why_not);
}
