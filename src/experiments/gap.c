/* How long is the device idle between dependent kernels? A chain of delay kernels is enqueued
 * well ahead of the device, and the gaps at its end are timed. */
#include <math.h>

#include "base/string.h"
#include "experiments/experiment.h"

static const struct arrangement {
    const char *name;
    const char *label;
    size_t queue_count;
    bool linked; /* Each launch waits on the event of the one before. */
    bool out_of_order;
    bool priorities;
    bool primary;
} arrangements[] = {
    {"one_queue", "one queue", 1, .primary = true},
    {"one_queue_events", "one queue, events", 1, .linked = true},
    {"two_queues", "two queues", 2, .linked = true, .primary = true},
    {"out_of_order", "out-of-order queue", 1, .linked = true, .out_of_order = true},
    {"two_priorities", "two priorities", 2, .linked = true, .priorities = true},
};

struct chain {
    struct bench *bench;
    struct recording *recording;
    struct delay delay;
    double delay_ns;
    size_t launches;
    size_t timed;
    struct delay_reading *readings;
    const struct arrangement *arrangement;
    bool profiling;
    cl_command_queue queues[2];
};

static bool is_wanted(const struct bench *bench, const struct arrangement *arrangement)
{
    return string_list_has(properties_text(&bench->job->values, "gap.arrangements"), ',',
                           arrangement->name);
}

static const char *why_unsupported(const struct bench *bench, const struct arrangement *arrangement)
{
    const struct capabilities *device = &bench->job->device.capabilities;
    if (arrangement->out_of_order && !device->out_of_order)
        return "the device has no out-of-order queues";
    return arrangement->priorities && !device->priority_hints
               ? "the device lacks cl_khr_priority_hints"
               : NULL;
}

static enum result_clock best_clock(const struct profile *profile)
{
    if (profile->delay.steady)
        return ON_KERNEL_CLOCK;
    return stamp_scale_is_sound(profile->stamp_scale) ? ON_EVENT_CLOCK : ON_HOST_CLOCK;
}

static void declare_arrangement(struct bench *bench, struct recording *recording,
                                const struct arrangement *arrangement)
{
    static const struct view {
        const char *name;
        const char *description;
        enum result_clock clock;
        bool may_be_primary;
    } views[] = {
        {"kernel",
         "From one kernel's end to the next one's start, read inside them, without profiling",
         ON_KERNEL_CLOCK, true},
        {"kernel_profiled", "The same on profiling queues", ON_KERNEL_CLOCK, false},
        {"event", "From one kernel's END to the next one's START", ON_EVENT_CLOCK, true},
        {"host_period", "A whole chain without profiling, per launch: kernel and gap together",
         ON_HOST_CLOCK, true},
    };
    const struct profile *profile = &bench->job->profile;
    const size_t timed = count_of(bench, "gap.timed");
    for (const struct view *view = views; view < views + COUNT_OF(views); view++) {
        struct declaration gap = {
            .label = arrangement->label,
            .description = view->description,
            .clock = view->clock,
            .role =
                arrangement->primary && view->may_be_primary && view->clock == best_clock(profile)
                    ? ROLE_PRIMARY
                    : ROLE_SECONDARY,
            .series = arena_format(bench->arena, "gap.%s", view->name),
            .reason = why_unsupported(bench, arrangement),
        };
        if (!gap.reason && view->clock == ON_KERNEL_CLOCK && !profile->delay.steady)
            gap.reason = "no clock inside the kernel proved steady from one kernel to the next";
        gap.status = gap.reason ? RESULT_UNSUPPORTED : RESULT_OK;
        if (view->clock == ON_EVENT_CLOCK)
            gap.derivation =
                (struct derivation){FROM_SPAN,           arrangement->name, STAMP_END, STAMP_START,
                                    .period = timed + 1, .rows = timed,     .reach = 1};
        declare(bench, recording, gap, "gap.%s.%s", arrangement->name, view->name);
    }
}

static void declare_gap(struct bench *bench, struct recording *recording)
{
    for (size_t i = 0; i < COUNT_OF(arrangements); i++)
        if (is_wanted(bench, &arrangements[i]))
            declare_arrangement(bench, recording, &arrangements[i]);
}

/* Two queues must be flushed for the waits between them; one is flushed too, to keep it fair. */
static MUST_CHECK bool run_chain(const struct chain *chain, size_t launches)
{
    struct bench *bench = chain->bench;
    const struct arrangement *arrangement = chain->arrangement;
    const cl_event *previous = NULL;
    for (size_t i = 0; i < launches; i++) {
        struct command *command = command_next(bench);
        command->row.queue = (uint16_t)(i % arrangement->queue_count);
        cl_command_queue queue = chain->queues[command->row.queue];
        TRY(delay_set_slot(bench, &chain->delay, (cl_uint)i));
        command->row.host_begin = clock_now_ns();
        TRY(kernel_enqueue_after(bench, queue, &chain->delay.kernel, previous,
                                 arrangement->linked || chain->profiling ? &command->event : NULL));
        TRY(queue_flush(bench, queue));
        command->row.host_enqueued = clock_now_ns();
        previous = arrangement->linked ? &command->event : NULL;
    }
    for (size_t i = 0; i < arrangement->queue_count; i++)
        TRY(queue_finish(bench, chain->queues[i]));
    const int64_t done_ns = clock_now_ns();
    for (size_t i = 0; i < launches; i++)
        bench->commands[i].row.host_done = done_ns;
    return bench_pulse(bench, done_ns);
}

static double kernel_clock_ns(const struct chain *chain, cl_ulong from, cl_ulong to)
{
    return round((double)(int64_t)(to - from) / chain->bench->job->profile.delay.ticks_per_ns);
}

/* A launch was in time if the device cannot yet have finished those before it. Each clock only
 * measures a duration from the chain's beginning; the device's began later, which errs safely. */
static size_t count_late_launches(const struct chain *chain)
{
    const struct command *commands = chain->bench->commands;
    const bool has_readings = chain->bench->job->profile.delay.steady;
    size_t late = 0;
    for (size_t i = chain->launches - chain->timed; i < chain->launches; i++) {
        const double device_ns = has_readings ? kernel_clock_ns(chain, chain->readings[0].start,
                                                                chain->readings[i - 1].end)
                                              : (double)i * chain->delay_ns;
        late += (double)(commands[i].row.host_enqueued - commands[0].row.host_begin) > device_ns;
    }
    return late;
}

static void add_kernel_gaps(const struct chain *chain, struct measurement *out)
{
    const struct command_row *first = &chain->bench->commands[0].row;
    for (size_t i = chain->launches - chain->timed; i < chain->launches; i++) {
        const double gap_ns =
            kernel_clock_ns(chain, chain->readings[i - 1].end, chain->readings[i].start);
        const bool is_possible = chain->readings[i].start != 0 &&
                                 fabs(gap_ns) <= (double)(first->host_done - first->host_begin);
        add_sample(out, is_possible ? gap_ns : (double)NAN);
    }
}

static MUST_CHECK bool create_queues(struct chain *chain)
{
    const struct arrangement *arrangement = chain->arrangement;
    for (size_t i = 0; i < arrangement->queue_count; i++) {
        struct queue_kind kind = {.profiling = chain->profiling,
                                  .out_of_order = arrangement->out_of_order};
        if (arrangement->priorities)
            kind.priority = i == 0 ? PRIORITY_HIGH : PRIORITY_LOW;
        TRY(bench_queue(chain->bench, kind, &chain->queues[i]));
    }
    return true;
}

static void note_lateness(const struct chain *chain, struct measurement *measurement,
                          double late_share)
{
    properties_set_number(chain->bench->arena, &measurement->result.observed, HOST_LATE_KEY,
                          late_share);
}

static MUST_CHECK bool time_chains(struct chain *chain)
{
    enum { WARM_UP = 4 };
    struct bench *bench = chain->bench;
    const char *name = chain->arrangement->name;
    const size_t chains = count_of(bench, "gap.chains");
    const bool has_readings = bench->job->profile.delay.steady;
    struct measurement *by_kernel =
        open_result(bench, chain->recording, chains * chain->timed, "gap.%s.%s", name,
                    chain->profiling ? "kernel_profiled" : "kernel");
    struct measurement *other = open_result(bench, chain->recording, chains, "gap.%s.%s", name,
                                            chain->profiling ? "event" : "host_period");
    struct command_table *table =
        chain->profiling
            ? open_table(bench, chain->recording, name, "delay", chains * (chain->timed + 1))
            : NULL;
    TRY(by_kernel && other && (table || !chain->profiling));
    TRY(bench_step(bench, "%s%s", chain->arrangement->label, chain->profiling ? ", profiled" : ""));
    TRY(create_queues(chain) && run_chain(chain, WARM_UP) && commands_release(bench, bench->error));

    size_t late = 0;
    for (size_t i = 0; i < chains; i++) {
        TRY(run_chain(chain, chain->launches));
        if (has_readings) {
            TRY(delay_read(bench, chain->queues[0], &chain->delay, chain->readings,
                           chain->launches));
            add_kernel_gaps(chain, by_kernel);
        }
        late += count_late_launches(chain);
        const struct command_row *first = &bench->commands[0].row;
        if (!table)
            add_sample(other,
                       (double)(first->host_done - first->host_begin) / (double)chain->launches);
        TRY(table ? commands_collect(bench, chain->launches - chain->timed - 1, table)
                  : commands_release(bench, bench->error));
    }
    const double late_share = (double)late / (double)(chains * chain->timed);
    note_lateness(chain, by_kernel, late_share);
    note_lateness(chain, other, late_share);
    return true;
}

/* Queues are released after use: a driver with few hardware queues would make later ones share. */
static MUST_CHECK bool time_arrangement(struct chain *chain)
{
    struct bench *bench = chain->bench;
    for (size_t turn = 0; turn < 2; turn++) {
        const size_t objects_before = bench->objects.count;
        chain->profiling = rotated(bench, turn, 2) == 1;
        if (!time_chains(chain)) {
            TRY(bench->error->kind == ERROR_UNSUPPORTED);
            mark_results(chain->recording,
                         arena_format(bench->arena, "gap.%s.", chain->arrangement->name),
                         RESULT_UNSUPPORTED, arena_copy(bench->arena, bench->error->message));
        }
        TRY(bench_release_since(bench, objects_before, bench->error));
    }
    return true;
}

static MUST_CHECK bool prepare_delay(struct chain *chain)
{
    struct bench *bench = chain->bench;
    cl_command_queue queue = NULL;
    TRY(delay_create(bench, &chain->delay));
    TRY(kernel_shape_at_most(bench, &chain->delay.kernel, 1, count_of(bench, "gap.group_size")));
    const size_t objects_before = bench->objects.count;
    TRY(bench_queue(bench, (struct queue_kind){0}, &queue));
    TRY(delay_set_and_measure(bench, queue, &chain->delay, (double)count_of(bench, "gap.delay"),
                              &chain->delay_ns));
    observe_delay(bench, chain->recording, "", chain->delay_ns);
    observe(bench, chain->recording, "", "launches", (double)chain->launches);
    return bench_release_since(bench, objects_before, bench->error);
}

static MUST_CHECK bool measure_gap(struct bench *bench, struct recording *recording)
{
    struct chain chain = {.bench = bench,
                          .recording = recording,
                          .launches = count_of(bench, "gap.launches"),
                          .timed = count_of(bench, "gap.timed")};
    chain.readings = arena_alloc(bench->arena, chain.launches, sizeof *chain.readings);
    TRY(chain.readings || FAIL_MEMORY(bench->error));
    TRY(prepare_delay(&chain));
    for (size_t turn = 0; turn < COUNT_OF(arrangements); turn++) {
        chain.arrangement = &arrangements[rotated(bench, turn, COUNT_OF(arrangements))];
        if (is_wanted(bench, chain.arrangement) && !why_unsupported(bench, chain.arrangement))
            TRY(time_arrangement(&chain));
    }
    return true;
}

const struct experiment gap_experiment = {"gap", declare_gap, measure_gap};
