/* The results for the host's time in each OpenCL function, and the table of single calls. */
#include "trace/analysis/builder.h"

#include <math.h>

struct function_use {
    double calls;
    double brief_calls; /* They have no record. */
    double total_ns;
    double in_start_up_ns;
    double in_steady_ns;
    struct numbers samples; /* A run of brief calls gives its mean. */
};

static void add_time(const struct steady_part *steady, int64_t when_ns, double time_ns,
                     struct function_use *use)
{
    if (when_ns < steady->begin_ns)
        use->in_start_up_ns += time_ns;
    else if (when_ns < steady->end_ns)
        use->in_steady_ns += time_ns;
}

static void take_step(struct arena *arena, const struct steady_part *steady,
                      const struct step *step, struct function_use *use)
{
    const double inside_ns = step->call ? call_inside_ns(step->call) : step->time_ns;
    LIST_PUSH(arena, &use->samples, inside_ns / (double)step->count);
    add_time(steady, step->begin_ns, inside_ns, use);
}

static void take_process(struct arena *arena, const struct timeline *timeline,
                         struct function_use *uses)
{
    struct function_use brief = {0};
    struct step step;
    for (struct steps steps = steps_of_process(timeline); steps_next(&steps, &step);) {
        take_step(arena, &timeline->steady, &step, &uses[step.function]);
        add_time(&timeline->steady, step.begin_ns - 1, step.caller.brief_ns, &brief);
    }

    /* Calls without a record are shared among their functions as in the whole run. */
    const struct call_total *totals = timeline->stream->host.totals;
    for (size_t i = 0; i < FUNCTION_COUNT; i++)
        brief.total_ns += (double)totals[i].brief_ns;
    for (size_t i = 0; i < FUNCTION_COUNT; i++) {
        const double share = (double)totals[i].brief_ns / fmax(brief.total_ns, 1);
        uses[i].calls += (double)totals[i].count;
        uses[i].brief_calls += (double)totals[i].brief_count;
        uses[i].total_ns += (double)totals[i].time_ns;
        uses[i].in_start_up_ns += round(share * brief.in_start_up_ns);
        uses[i].in_steady_ns += round(share * brief.in_steady_ns);
    }
}

static void add_function(struct result_builder *builder, enum function function,
                         const struct function_use *use)
{
    struct result result = builder_open(
        builder, (struct result){
                     .id = arena_format(&builder->scratch, "call.%s", function_name(function)),
                     .label = function_name(function),
                     .description = "The host's time in the call",
                     .role = ROLE_INFO,
                     .series = TRACE_SERIES("call"),
                 });

    /* The calls may all lie past the limit, or be for another device. Where brief ones have no
     * record, the others are no fair sample. */
    if (use->samples.count == 0 || use->brief_calls > 0)
        builder_sample(builder, &result, use->total_ns / use->calls, FAULT_NONE);
    else if (result.samples.count > 0)
        result.samples.items[0] = use->samples;

    struct result *added = builder_close(builder, &result, NULL);
    if (!added)
        return;

    /* The samples are not kept, because the report's table of calls has the same times. */
    added->samples = (struct number_lists){0};
    struct arena *arena = builder->arena;
    properties_set_number(arena, &added->observed, TRACE_TOTAL_KEY, use->total_ns);
    properties_set_number(arena, &added->observed, TRACE_CALLS_KEY, use->calls);
    properties_set_number(arena, &added->observed, TRACE_IN_START_UP_KEY, use->in_start_up_ns);
    properties_set_number(arena, &added->observed, TRACE_IN_STEADY_KEY, use->in_steady_ns);
}

void add_call_results(struct result_builder *builder)
{
    struct arena scratch = {0};
    struct function_use uses[FUNCTION_COUNT] = {0};
    FOR_EACH (const struct timeline, timeline, &builder->timelines)
        take_process(&scratch, timeline, uses);

    for (size_t i = 0; i < FUNCTION_COUNT; i++)
        if (uses[i].calls > 0)
            add_function(builder, (enum function)i, &uses[i]);
    arena_release_scratch(&scratch, builder->arena);
}

struct call_table call_columns(struct arena *arena, const struct timeline *timeline,
                               size_t most_rows, size_t event_rows)
{
    const struct command_rows *rows = &timeline->table.rows;
    const int64_t origin_ns = rows->count > 0 ? rows->items[0].host_begin : 0;
    size_t name_of[FUNCTION_COUNT] = {0}; /* Counted from 1. */
    struct call_table table = {0};
    struct step step;

    const struct call_total *totals = timeline->stream->host.totals;
    for (size_t i = 0; i < FUNCTION_COUNT; i++)
        table.left_out += (size_t)(totals[i].count - totals[i].brief_count);

    struct steps steps = steps_of_process(timeline);
    while (table.name.count < most_rows && steps_next(&steps, &step)) {
        table.left_out -= at_most(step.count, table.left_out);
        if (name_of[step.function] == 0) {
            LIST_PUSH(arena, &table.names, function_name(step.function));
            name_of[step.function] = table.names.count;
        }

        const bool has_event = step.command && step.command->row < event_rows;
        LIST_PUSH(arena, &table.name, (double)name_of[step.function] - 1);
        LIST_PUSH(arena, &table.thread, step.caller.thread);
        LIST_PUSH(arena, &table.begin, (double)(step.begin_ns - origin_ns));
        LIST_PUSH(arena, &table.end, (double)(step.end_ns - origin_ns));
        LIST_PUSH(arena, &table.count, (double)step.count);
        LIST_PUSH(arena, &table.command, has_event ? (double)step.command->row : (double)NAN);
    }
    return table;
}
