/* The results for a device as a whole: its idle time, and the host's waits. */
#include "trace/analysis/builder.h"

#include <math.h>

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

/* Only a command that was ready before the previous one ended shows what the hand-over takes. */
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
            if (timed->was_ready_early && !timed->is_first &&
                timeline_crosses_queues(timed) == crosses)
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
            left_unflushed += !isnan(waits_unflushed_ns(timed));
            builder_sample(builder, &result, waits_held_ns(timed), FAULT_NONE);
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
        [CALL_POLL] = "host.polling",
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
            FOR_EACH (const struct traced_call, call, &timeline->stream->host.calls)
                if (call->kind == kind && call->device == timeline->stream->device)
                    builder_sample(builder, &result, (double)(call->end_ns - call->begin_ns),
                                   FAULT_NONE);
        builder_close(builder, &result, NULL);
    }

    add_unflushed(builder);
}
