/* Results for a traced device as a whole: its span, its idle time, and the host's waits. */
#include <math.h>

#include "analysis/summary.h"
#include "trace/analysis/study.h"

#define MOST_UNSPLIT_SHARE 0.05
#define NO_STAMPS "no command was seen to complete"

struct part {
    const char *name;
    const char *label;
    const char *description;
    enum result_role role;
    double time_ns;
};

struct span {
    double time_ns;
    size_t rows;
    size_t unsplit;
};

static void add_part(struct trace_study *study, const struct span *span, const struct part *part,
                     enum result_unit unit)
{
    const bool is_share = unit == UNIT_RATIO;
    struct result result = study_open(
        study, arena_format(&study->scratch, "%s%s", part->name, is_share ? "_share" : ""),
        part->label, part->description);
    result.unit = unit;
    result.role = is_share ? ROLE_INFO : part->role;
    result.part_of = is_share ? NULL : TRACE_EXPERIMENT ".span";
    result.series = is_share ? TRACE_SERIES("share") : NULL;
    if (span->rows > 0)
        study_sample(study, &result,
                     is_share ? part->time_ns / fmax(span->time_ns, 1) : part->time_ns, FAULT_NONE);
    struct result *kept = study_close(study, &result, NO_STAMPS);
    if (kept && kept->status == RESULT_OK &&
        (double)span->unsplit > MOST_UNSPLIT_SHARE * (double)span->rows)
        summary_withhold(kept, RESULT_UNTRUSTED,
                         arena_format(study->arena, "%zu of %zu commands have faulty stamps",
                                      span->unsplit, span->rows));
}

void study_span(struct trace_study *study)
{
    struct part parts[] = {
        {"busy", "busy", "Time in which a command of the program ran", ROLE_SECONDARY},
        {"starved", "starved by the host",
         "Idle time before the host had enqueued the next command", ROLE_INFO},
        {"driver_wait", "waiting on the driver",
         "Idle time after the host had enqueued the next command", ROLE_SECONDARY},
        {"unexplained", "unexplained", "Time around commands without sound stamps", ROLE_INFO},
    };
    struct span span = {0};
    FOR_EACH (const struct timeline, timeline, &study->timelines) {
        const double times_ns[COUNT_OF(parts)] = {timeline->busy_ns, timeline->starved_ns,
                                                  timeline->driver_ns, timeline->unexplained_ns};
        for (size_t i = 0; i < COUNT_OF(parts); i++) {
            parts[i].time_ns += times_ns[i];
            span.time_ns += times_ns[i];
        }
        span.rows += timeline->table.rows.count;
        span.unsplit += timeline->unsplit;
    }
    struct result whole = study_open(study, "span", "span",
                                     "From the first command's QUEUED to the last command's END");
    whole.role = ROLE_PRIMARY;
    if (span.rows > 0)
        study_sample(study, &whole, span.time_ns, FAULT_NONE);
    study_close(study, &whole, NO_STAMPS);
    const size_t shown = COUNT_OF(parts) - (parts[COUNT_OF(parts) - 1].time_ns == 0);
    for (size_t i = 0; i < shown; i++)
        add_part(study, &span, &parts[i], UNIT_NS);
    for (size_t i = 0; i < shown; i++)
        add_part(study, &span, &parts[i], UNIT_RATIO);
}

static void add_pair(struct trace_study *study, enum command_kind from, enum command_kind to)
{
    const char *first = command_kind_name(from);
    const char *second = command_kind_name(to);
    struct result result =
        study_open(study, arena_format(&study->scratch, "idle.%s_to_%s", first, second),
                   arena_format(study->arena, "%s → %s", first, second),
                   "From one command's END to the next one's START; 0 where they overlap");
    result.series = TRACE_SERIES("idle");
    FOR_EACH (const struct timeline, timeline, &study->timelines)
        FOR_EACH (const struct timed_command, timed, &timeline->commands)
            if (timed->previous && timeline_kind(timed) == to &&
                timeline_kind(timed->previous) == from)
                study_sample(study, &result, timed->idle_ns, timed->fault);
    study_close(study, &result, NULL);
}

/* Only a command that was there in time shows what the hand-over itself takes. */
static void add_handover(struct trace_study *study, bool crosses)
{
    struct result result =
        study_open(study, crosses ? "handover.across_queues" : "handover.same_queue",
                   crosses ? "across queues" : "within a queue",
                   "Idle time before a command that was enqueued before the previous one ended");
    result.series = TRACE_SERIES("handover");
    FOR_EACH (const struct timeline, timeline, &study->timelines)
        FOR_EACH (const struct timed_command, timed, &timeline->commands)
            if (timed->was_ready_early && !timed->is_first && timed->previous &&
                (timed->command->row.queue != timed->previous->command->row.queue) == crosses)
                study_sample(study, &result, timed->driver_ns, FAULT_NONE);
    study_close(study, &result, NULL);
}

void study_idle_pairs(struct trace_study *study)
{
    for (int from = 0; from < COMMAND_KIND_COUNT; from++)
        for (int to = 0; to < COMMAND_KIND_COUNT; to++)
            add_pair(study, (enum command_kind)from, (enum command_kind)to);
    add_handover(study, false);
    add_handover(study, true);
}

static void add_unflushed(struct trace_study *study)
{
    struct result result = study_open(study, "unflushed", "held until a flush",
                                      "From an enqueue on an idle device to the flush, where the "
                                      "driver held the command so long");
    result.clock = ON_HOST_CLOCK;
    double left_unflushed = 0;
    FOR_EACH (const struct timeline, timeline, &study->timelines) {
        FOR_EACH (const struct timed_command, timed, &timeline->commands) {
            bool was_held = false;
            const double unflushed_ns = timeline_unflushed_ns(timed, &was_held);
            left_unflushed += !isnan(unflushed_ns);
            if (was_held)
                study_sample(study, &result, unflushed_ns, FAULT_NONE);
        }
    }
    properties_set_number(study->arena, &result.observed, TRACE_COMMANDS_KEY, left_unflushed);
    study_close(study, &result, NULL);
}

void study_host_calls(struct trace_study *study)
{
    static const char *const ids[] = {
        [CALL_FINISH] = "host.finish",
        [CALL_WAIT_FOR_EVENTS] = "host.wait_for_events",
        [CALL_BLOCKING_COMMAND] = "host.blocking_command",
        [CALL_FLUSH] = "host.flush",
    };
    for (size_t kind = 0; kind < COUNT_OF(ids); kind++) {
        struct result result = study_open(study, ids[kind], call_name((enum call_kind)kind),
                                          "The host's time in the call");
        result.clock = ON_HOST_CLOCK;
        result.series = TRACE_SERIES("host");
        FOR_EACH (const struct timeline, timeline, &study->timelines)
            FOR_EACH (const struct traced_call, call, &timeline->stream->calls)
                if (call->kind == kind)
                    study_sample(study, &result, (double)(call->end_ns - call->begin_ns),
                                 FAULT_NONE);
        study_close(study, &result, NULL);
    }
    add_unflushed(study);
}
