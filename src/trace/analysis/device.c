/* Results for a traced device as a whole: its span, its idle time, and the host's waits. */
#include <math.h>

#include "analysis/summary.h"
#include "trace/analysis/builder.h"

#define MOST_UNSPLIT_SHARE 0.05
#define NO_STAMPS "no command was seen to complete"

static const struct part {
    const char *name;
    const char *label;
    const char *description;
    enum result_role role;
} parts[SPAN_PART_COUNT] = {
    {"busy", "busy", "Time in which a command of the program ran", ROLE_SECONDARY},
    {"starved", "starved by the host", "Idle time before the host had enqueued the next command",
     ROLE_INFO},
    {"driver_wait", "waiting on the driver",
     "Idle time after the host had enqueued the next command", ROLE_SECONDARY},
    {"unexplained", "unexplained", "Time around commands without sound stamps", ROLE_INFO},
};

struct span {
    double time_ns;
    double part_ns[SPAN_PART_COUNT];
    size_t rows;
    size_t untimed;
    size_t unsplit;
    bool has_wrapped;
};

static void add_figure(struct result_builder *builder, const struct span *span, double value,
                       struct result spec)
{
    struct result result = builder_open(builder, spec);
    if (span->has_wrapped)
        builder_sample(builder, &result, NAN, FAULT_WRAPPED);
    else if (span->rows > 0)
        builder_sample(builder, &result, value, FAULT_NONE);
    builder_close(builder, &result, NO_STAMPS);
}

/* Faulty stamps spoil the parts, but not the whole. Busy time needs only durations. */
static void add_part(struct result_builder *builder, const struct span *span, size_t part,
                     double value, struct result spec)
{
    struct results *results = &builder->device->results;
    const size_t position = results->count;
    add_figure(builder, span, value, spec);
    if (position == results->count || results->items[position].status != RESULT_OK)
        return;

    const size_t faulty = part == SPAN_BUSY ? span->untimed : span->unsplit;
    if ((double)faulty > MOST_UNSPLIT_SHARE * (double)span->rows)
        summary_withhold(&results->items[position], RESULT_UNTRUSTED,
                         arena_format(builder->arena, "%zu of %zu commands have faulty stamps",
                                      faulty, span->rows));
}

void add_span_results(struct result_builder *builder)
{
    struct span span = {0};

    FOR_EACH (const struct timeline, timeline, &builder->timelines) {
        for (size_t i = 0; i < SPAN_PART_COUNT; i++) {
            span.part_ns[i] += timeline->part_ns[i];
            span.time_ns += timeline->part_ns[i];
        }
        span.rows += timeline->table.rows.count;
        span.has_wrapped |= timeline->rows_before_wrap < timeline->table.rows.count;
        span.untimed += timeline->untimed;
        span.unsplit += timeline->unsplit;
    }

    add_figure(builder, &span, span.time_ns,
               (struct result){
                   .id = "span",
                   .label = "span",
                   .description = "From the first command's QUEUED to the last command's END",
                   .clock = ON_EVENT_CLOCK,
                   .role = ROLE_PRIMARY,
               });

    const size_t shown = span.part_ns[SPAN_UNEXPLAINED] == 0 ? SPAN_UNEXPLAINED : SPAN_PART_COUNT;
    for (size_t i = 0; i < shown; i++)
        add_part(builder, &span, i, span.part_ns[i],
                 (struct result){
                     .id = parts[i].name,
                     .label = parts[i].label,
                     .description = parts[i].description,
                     .clock = ON_EVENT_CLOCK,
                     .role = parts[i].role,
                     .part_of = TRACE_EXPERIMENT ".span",
                 });

    for (size_t i = 0; i < shown; i++)
        add_part(builder, &span, i, span.part_ns[i] / fmax(span.time_ns, 1),
                 (struct result){
                     .id = arena_format(&builder->scratch, "%s_share", parts[i].name),
                     .label = parts[i].label,
                     .description = parts[i].description,
                     .clock = ON_EVENT_CLOCK,
                     .unit = UNIT_RATIO,
                     .role = ROLE_INFO,
                     .series = TRACE_SERIES("share"),
                 });
}

static void add_pair(struct result_builder *builder, enum command_kind from, enum command_kind to)
{
    const char *first = command_kind_name(from);
    const char *second = command_kind_name(to);
    struct result result = builder_open(
        builder,
        (struct result){
            .id = arena_format(&builder->scratch, "idle.%s_to_%s", first, second),
            .label = arena_format(builder->arena, "%s → %s", first, second),
            .description = "From one command's END to the next one's START; 0 where they overlap",
            .clock = ON_EVENT_CLOCK,
            .role = ROLE_INFO,
            .series = TRACE_SERIES("idle"),
        });

    FOR_EACH (const struct timeline, timeline, &builder->timelines)
        FOR_EACH (const struct timed_command, timed, &timeline->commands)
            if (timed->previous && timed->kind == to && timed->previous->kind == from)
                builder_sample(builder, &result, timed->idle_ns, timed->fault);
    builder_close(builder, &result, NULL);
}

/* Only a command that was there in time shows what the hand-over itself takes. */
static void add_handover(struct result_builder *builder, bool crosses)
{
    struct result result = builder_open(
        builder,
        (struct result){
            .id = crosses ? "handover.across_queues" : "handover.same_queue",
            .label = crosses ? "across queues" : "within a queue",
            .description =
                "Idle time before a command that was enqueued before the previous one ended",
            .clock = ON_EVENT_CLOCK,
            .role = ROLE_INFO,
            .series = TRACE_SERIES("handover"),
        });

    FOR_EACH (const struct timeline, timeline, &builder->timelines)
        FOR_EACH (const struct timed_command, timed, &timeline->commands)
            if (timed->was_ready_early && !timed->is_first && timed->previous &&
                (timed->command->row.queue != timed->previous->command->row.queue) == crosses)
                builder_sample(builder, &result, timed->driver_ns, FAULT_NONE);
    builder_close(builder, &result, NULL);
}

void add_idle_results(struct result_builder *builder)
{
    for (int from = 0; from < COMMAND_KIND_COUNT; from++)
        for (int to = 0; to < COMMAND_KIND_COUNT; to++)
            add_pair(builder, (enum command_kind)from, (enum command_kind)to);

    add_handover(builder, false);
    add_handover(builder, true);
}

static void add_unflushed(struct result_builder *builder)
{
    struct result result =
        builder_open(builder, (struct result){
                                  .id = "unflushed",
                                  .label = "held until a flush",
                                  .description = "From an enqueue on an idle device to the flush, "
                                                 "where the driver held the command so long",
                                  .clock = ON_HOST_CLOCK,
                                  .role = ROLE_INFO,
                              });

    double left_unflushed = 0;

    FOR_EACH (const struct timeline, timeline, &builder->timelines) {
        FOR_EACH (const struct timed_command, timed, &timeline->commands) {
            left_unflushed += !isnan(timeline_unflushed_ns(timed));
            builder_sample(builder, &result, timeline_held_ns(timed), FAULT_NONE);
        }
    }

    properties_set_number(builder->arena, &result.observed, TRACE_COMMANDS_KEY, left_unflushed);
    builder_close(builder, &result, NULL);
}

void add_host_results(struct result_builder *builder)
{
    static const char *const ids[] = {
        [CALL_FINISH] = "host.finish",
        [CALL_WAIT_FOR_EVENTS] = "host.wait_for_events",
        [CALL_BLOCKING_COMMAND] = "host.blocking_command",
        [CALL_FLUSH] = "host.flush",
    };

    for (size_t kind = 0; kind < COUNT_OF(ids); kind++) {
        struct result result =
            builder_open(builder, (struct result){
                                      .id = ids[kind],
                                      .label = call_name((enum call_kind)kind),
                                      .description = "The host's time in the call",
                                      .clock = ON_HOST_CLOCK,
                                      .role = ROLE_INFO,
                                      .series = TRACE_SERIES("host"),
                                  });

        FOR_EACH (const struct timeline, timeline, &builder->timelines)
            FOR_EACH (const struct traced_call, call, &timeline->stream->calls)
                if (call->kind == kind)
                    builder_sample(builder, &result, (double)(call->end_ns - call->begin_ns),
                                   FAULT_NONE);
        builder_close(builder, &result, NULL);
    }

    add_unflushed(builder);
}
