/* The order of the analysis, for each device: timelines, results, findings, gains, notes, raw
 * tables. */
#include "trace/analysis/report.h"

#include <math.h>

#include "base/string.h"
#include "model/settings.h"
#include "trace/analysis/findings/findings.h"

enum { MOST_RAW_CALLS = 2 * TRACE_MOST_RAW_COMMANDS };

struct reporting {
    struct arena *arena;
    const struct trace *trace;
    const struct process *process;
    const struct trace_player *player;
    struct report *report;
    size_t raw_rows_left;
    size_t raw_calls_left;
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
        TRY(timeline_split_span(scratch, timeline, error));
        trust_count(&tally, &timeline->audited);
    }

    const double scale = timelines_stamp_scale(scratch, &builder->timelines);
    builder->device->timestamps = trust_judge(builder->arena, &tally, clock.step_ns, scale);
    if (!builder->trace->saw_calls)
        LIST_PUSH(builder->arena, &builder->device->timestamps.not_run,
                  stamp_fault_names[FAULT_EXCEEDS_HOST]);
    return true;
}

static void add_calls(struct reporting *reporting, const struct result_builder *builder,
                      const struct timeline *timeline, const struct event_table *events)
{
    struct call_table calls =
        call_columns(reporting->arena, timeline, reporting->raw_calls_left, events->name.count);
    calls.variant = events->variant;
    reporting->raw_calls_left -= calls.name.count;
    LIST_PUSH(reporting->arena, &builder->device->calls, calls);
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
        if (builder->trace->saw_calls)
            add_calls(reporting, builder, timeline, &events);
        else
            events.host_begin = events.host_enqueued = events.host_done = (struct numbers){0};
        LIST_PUSH(arena, &builder->device->events, events);
    }
}

static void add_results(struct result_builder *builder)
{
    add_span_results(builder);
    if (builder->trace->saw_calls) {
        FOR_EACH (struct timeline, timeline, &builder->timelines)
            timeline_find_steady_part(&builder->scratch, builder->trace->steady, timeline);
        gains_prepare(builder->gains);

        const struct stamp_quality stamps = {
            .are_usable = builder->device->timestamps.trust != TRUST_UNUSABLE &&
                          !builder->caveat.distorts_dispatch,
            .added_run_ns = builder->caveat.lengthens_runs ? builder->gains->empty_run_ns : 0,
        };
        account_make(&builder->scratch, &builder->timelines, stamps, &builder->account);
        add_steady_results(builder);
    }

    add_command_results(builder);
    add_idle_results(builder);
    add_host_results(builder);
    if (builder->trace->saw_calls)
        add_call_results(builder);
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

    struct result_builder builder = {.arena = arena,
                                     .trace = reporting->trace,
                                     .keeps_samples = reporting->report->plan.raw,
                                     .device = device};
    builder.gains =
        &(struct gains){arena, &builder.scratch, reporting->player, device, .untraced_ns = NAN};
    builder.caveat = stamp_caveat_of(&found->identity, &found->capabilities);

    const bool has_timelines = build_timelines(&builder, traced, error);
    if (has_timelines) {
        add_results(&builder);
        if (reporting->player && builder.account.steady_ns > 0)
            gains_begin(builder.gains, &builder.account, builder.trace->is_light);
        add_trace_findings(&builder, &reporting->report->host);
        add_predictions(&builder);
        rank_trace_findings(device);
        add_trace_notes(&builder, traced);
        add_events(reporting, &builder);
    }

    arena_release_scratch(&builder.scratch, arena);
    return has_timelines && arena_check(arena, error);
}

bool trace_report(struct arena *arena, const struct trace *trace, const struct process *process,
                  const struct trace_player *player, struct report *report, struct error *error)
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

    struct reporting reporting = {arena,
                                  trace,
                                  process,
                                  player,
                                  report,
                                  .raw_rows_left = TRACE_MOST_RAW_COMMANDS,
                                  .raw_calls_left = MOST_RAW_CALLS};
    FOR_EACH (const struct found_device, found, &inventory.devices)
        TRY(add_device(&reporting, &trace->devices.items[found->handle_index], found, error));
    return true;
}
