#include "trace/analysis/report.h"

#include <math.h>

#include "analysis/event_columns.h"
#include "analysis/trust.h"
#include "base/string.h"
#include "findings/findings.h"
#include "model/settings.h"
#include "trace/analysis/audit.h"
#include "trace/analysis/builder.h"
#include "trace/analysis/findings.h"
#include "trace/analysis/scale.h"

struct reporting {
    struct arena *arena;
    const struct trace *trace;
    const struct process *process;
    struct report *report;
    size_t raw_rows_left;
};

static MUST_CHECK bool build_timelines(struct result_builder *builder,
                                       const struct traced_device *traced, struct error *error)
{
    struct arena *scratch = &builder->scratch;
    struct recording all = {0};
    if (!LIST_RESERVE(scratch, &builder->timelines, traced->streams.count))
        return FAIL_MEMORY(error);

    FOR_EACH (const struct trace_stream, stream, &traced->streams) {
        struct timeline *timeline = &builder->timelines.items[builder->timelines.count++];
        TRY(timeline_begin(scratch, stream, timeline, error));
        LIST_PUSH(scratch, &all.tables, timeline->table);
    }

    struct fault_tally tally;
    const struct stamp_clock clock =
        trust_begin(scratch, &(struct recordings){&all, 1, 1},
                    traced->found.capabilities.timer_resolution_ns, &tally);

    FOR_EACH (struct timeline, timeline, &builder->timelines) {
        TRY(timeline_audit(scratch, clock, timeline, error));
        TRY(timeline_finish(scratch, timeline, error));
        trust_count(&tally, &timeline->audited);
    }

    const double scale = trace_stamp_scale(scratch, &builder->timelines);
    builder->device->timestamps = trust_judge(builder->arena, &tally, clock.step_ns, scale);
    if (!builder->saw_calls)
        LIST_PUSH(builder->arena, &builder->device->timestamps.not_run,
                  stamp_fault_names[FAULT_EXCEEDS_HOST]);
    return true;
}

static void add_events(struct reporting *reporting, const struct result_builder *builder)
{
    struct arena *arena = reporting->arena;
    FOR_EACH (const struct timeline, timeline, &builder->timelines) {
        struct command_table table = timeline->table;
        table.rows.count = at_most(table.rows.count, reporting->raw_rows_left);
        if (table.rows.count == 0)
            continue;
        reporting->raw_rows_left -= table.rows.count;

        table.variant =
            arena_format(arena, "process_%zu", 1 + (size_t)(timeline - builder->timelines.items));
        FOR_EACH (const struct traced_name, name, &timeline->stream->names)
            LIST_PUSH(arena, &table.names, name->text);

        const struct audited_table audited = {&table, timeline->audited.faults,
                                              timeline->audited.clock};
        struct event_table events =
            event_columns(arena, &(struct recording){.experiment = TRACE_EXPERIMENT}, &audited);
        if (!builder->saw_calls)
            events.host_begin = events.host_enqueued = events.host_done = (struct numbers){0};
        LIST_PUSH(arena, &builder->device->events, events);
    }
}

static void note_what_is_missing(const struct reporting *reporting,
                                 const struct traced_device *traced, struct strings *notes)
{
    struct arena *arena = reporting->arena;
    size_t states[STATE_COUNT] = {0};
    size_t past_limit = 0;

    FOR_EACH (const struct trace_stream, stream, &traced->streams) {
        FOR_EACH (const struct traced_command, command, &stream->commands)
            states[command->state]++;
        FOR_EACH (const struct traced_name, name, &stream->names)
            past_limit += name->past_limit;
    }

    const struct {
        size_t count;
        const char *why;
    } missing[] = {
        {past_limit, traced->failure ? "only counted, after the recording failed"
                                     : arena_format(arena, "only counted, past the limit of %zu",
                                                    reporting->trace->limit)},
        {states[STATE_CROWDED_OUT],
         arena_format(arena, "without stamps, because %d earlier ones had not completed",
                      TRACE_MOST_HELD_EVENTS)},
        {states[STATE_UNFINISHED], "without stamps, not having been seen to complete"},
        {states[STATE_ABORTED], "without stamps, having ended with an error"},
    };

    for (size_t i = 0; i < COUNT_OF(missing); i++)
        if (missing[i].count > 0)
            LIST_PUSH(arena, notes,
                      arena_format(arena, "%zu command%s %s.", missing[i].count,
                                   missing[i].count == 1 ? " is" : "s are", missing[i].why));
}

static void add_notes(const struct reporting *reporting, const struct traced_device *traced,
                      struct strings *notes)
{
    struct arena *arena = reporting->arena;
    note_what_is_missing(reporting, traced, notes);

    if (traced->streams.count > 1)
        LIST_PUSH(arena, notes,
                  arena_format(arena, "%zu processes used the device; their times are added up.",
                               traced->streams.count));

    if (!reporting->report->plan.raw)
        LIST_PUSH(arena, notes,
                  arena_format(arena,
                               "The statistics cover all that was recorded, but the report keeps "
                               "no samples, and the events of only the first %d commands.",
                               TRACE_MOST_RAW_COMMANDS));

    if (!reporting->trace->saw_calls)
        LIST_PUSH(arena, notes,
                  "The program handed over its events, so its time in calls is not known, and a "
                  "command that it left out counts as idle time.");
    LIST_PUSH(arena, notes,
              "Profiling events cost time themselves, and these figures include it. To measure "
              "how much: `cllatency run -e observer`, or time the program with and without them.");
}

static MUST_CHECK bool add_device(struct reporting *reporting, const struct traced_device *traced,
                                  const struct found_device *found, struct error *error)
{
    struct arena *arena = reporting->arena;
    struct device_report *device =
        shape_add(arena, &device_report_shape, &reporting->report->devices);
    if (!device)
        return FAIL_MEMORY(error);

    device->identity = found->identity;
    device->capabilities = found->capabilities;
    device->settings = settings_collect(arena, &found->identity);
    LIST_PUSH(arena, &device->processes, *reporting->process);

    device->reason = string_or(traced->failure, reporting->process->reason);
    device->status = device->reason ? DEVICE_PARTIAL : DEVICE_OK;
    reporting->report->complete &= device->status == DEVICE_OK;
    add_notes(reporting, traced, &device->notes);

    struct result_builder builder = {.arena = arena,
                                     .saw_calls = reporting->trace->saw_calls,
                                     .keeps_samples = reporting->report->plan.raw,
                                     .device = device};
    builder.caveat = stamp_caveat_of(&found->identity, &found->capabilities);
    if (builder.caveat.note)
        LIST_PUSH(arena, &device->notes, builder.caveat.note);

    const bool has_timelines = build_timelines(&builder, traced, error);
    if (has_timelines) {
        add_span_results(&builder);
        add_command_results(&builder);
        add_idle_results(&builder);
        add_host_results(&builder);
        add_events(reporting, &builder);
    }

    arena_release_scratch(&builder.scratch, arena);
    return has_timelines && arena_check(arena, error);
}

bool trace_report(struct arena *arena, const struct trace *trace, const struct process *process,
                  struct report *report, struct error *error)
{
    struct inventory inventory = {0};
    size_t commands = 0;
    FOR_EACH (const struct traced_device, traced, &trace->devices) {
        struct found_device found = traced->found;
        found.handle_index = (size_t)(traced - trace->devices.items);
        LIST_PUSH(arena, &inventory.devices, found);
        platforms_count_device(arena, &inventory.platforms, traced->platform);

        FOR_EACH (const struct trace_stream, stream, &traced->streams)
            commands += stream->commands.count;
    }
    inventory_finish(arena, &inventory);

    report->platforms = inventory.platforms;
    report->plan.processes = 1;
    report->plan.raw = commands <= TRACE_MOST_RAW_COMMANDS;
    LIST_PUSH(arena, &report->plan.experiments, TRACE_EXPERIMENT);

    struct reporting reporting = {arena, trace, process, report, TRACE_MOST_RAW_COMMANDS};
    FOR_EACH (const struct found_device, found, &inventory.devices)
        TRY(add_device(&reporting, &trace->devices.items[found->handle_index], found, error));
    return findings_add(arena, report, find_in_trace, error);
}
